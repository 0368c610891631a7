# Completion of jfr for fish. The program supplies the candidates.

function __jfr_complete
    set -l words (commandline --current-process --tokenize --cut-at-cursor)
    set -l partial (commandline --current-token --cut-at-cursor)
    set -l option ''
    if set -l parts (string match --regex -- '^(--[^=]+)=(.*)' "$partial")
        set --append words $parts[2]
        set option $parts[2]=
        set partial $parts[3]
    end

    set -l program (string replace --regex -- '^~' $HOME $words[1])
    set -l lines ($program __complete $words[2..] "$partial" 2>/dev/null)
    set -l candidates
    if contains -- "$lines[1]" words files
        set candidates $lines[2..]
    end
    if test "$lines[1]" != words
        set --append candidates (__fish_complete_path "$partial")
    end
    string join -- \n $option$candidates
end

complete --command jfr --no-files --arguments '(__jfr_complete)'
complete --command jfrkit --no-files --arguments '(__jfr_complete)'
