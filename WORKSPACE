workspace(name = "kiln")

load("//third_party:repositories.bzl", "kiln_repositories")

kiln_repositories()
