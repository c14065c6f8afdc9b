"""A flag that holds a string."""

SettingInfo = provider("The value of a flag.", fields = ["value"])

def _setting_impl(ctx):
    return [SettingInfo(value = ctx.build_setting_value)]

setting = rule(implementation = _setting_impl, build_setting = config.string(flag = True))
