# shellcheck shell=bash
# Bash completion for pdstat.

# Adds those of its arguments that continue the current word. They are never expanded, as `compgen -W` would.
_pdstat_offer() {
    local word
    for word in "$@"; do
        if [[ $word == "${COMP_WORDS[COMP_CWORD]}"* ]]; then
            COMPREPLY+=("$word")
        fi
    done
}

# Offers pids, and the names that are safe to put on a command line.
_pdstat_offer_targets() {
    local pid name
    while read -r pid name; do
        if [[ $pid =~ ^[0-9]+$ ]]; then
            _pdstat_offer "$pid"
            if [[ $name =~ ^[[:alnum:]_][[:alnum:]_.-]*$ ]]; then
                _pdstat_offer "$name"
            fi
        fi
    done < <("${COMP_WORDS[0]}" ps 2>/dev/null)
}

_pdstat() {
    local commands=(ps top cpu heap pauses why record dump save run serve)
    local command=${COMP_WORDS[1]} current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]} words
    COMPREPLY=()
    if ((COMP_CWORD == 1)); then
        mapfile -t words < <("${COMP_WORDS[0]}" -options 2>/dev/null)
        _pdstat_offer "${commands[@]}" help "${words[@]}" -snap -list -name -options --help --version
    elif [[ $command == help ]]; then
        _pdstat_offer "${commands[@]}"
    elif [[ $command == run && $previous == -- ]]; then
        mapfile -t COMPREPLY < <(compgen -c -- "$current")
    elif [[ $previous == --sort ]]; then
        _pdstat_offer pid name user runtime heap alloc mem cpu gc stop longest starved throttled sat
    elif [[ $previous =~ ^(-o|-name|--(output|from|since|until|interval|keep|max-size|for|flush|host|html|gc-target|listen))$ ]]; then
        return # The shell offers file names.
    elif [[ $current == -* && $command == -* ]]; then
        _pdstat_offer -t -h -a -d -v -c -s -constants -strings -name --json --csv
    elif [[ $current == -* ]]; then
        mapfile -t words < <("${COMP_WORDS[0]}" "$command" --help 2>/dev/null |
            sed -nE 's/^  (-[[:alnum:],-]+).*/\1/p' | tr , '\n')
        _pdstat_offer "${words[@]}"
    elif [[ $previous == -* && $command == -* ]]; then
        _pdstat_offer_targets
    elif [[ $command =~ ^(top|cpu|heap|pauses|why|record|dump|save)$ && ($previous == "$command" || $previous == -*) ]]; then
        _pdstat_offer_targets
    fi
}

complete -o default -F _pdstat pdstat
