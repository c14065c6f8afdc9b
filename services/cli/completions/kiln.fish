function __kiln_complete
    set -l words (commandline --tokenize --cut-at-cursor --current-process)
    set -l last (commandline --cut-at-cursor --current-token)
    $words[1] __complete $words[2..] "$last" 2>/dev/null | string match '*'
    or __fish_complete_path "$last"
end
complete --command kiln --no-files --arguments '(__kiln_complete)'
