load(":setting.bzl", "setting")

package(default_visibility = ["//visibility:public"])

# Replicas of kilnd that do the work, as for `kiln compile --server`.
setting(
    name = "server",
    build_setting_default = "",
)

# What their toolchain has to be. Empty: the same as that of the installed Kiln.
setting(
    name = "fingerprint",
    build_setting_default = "",
)
