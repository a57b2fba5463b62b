# bash completion for urlast(1)
# shellcheck shell=bash

_urlast_offer()
{
    mapfile -t COMPREPLY < <(compgen -W "$1" -- "$cur")
}

# Completes the options in $1, of which those in $2 take a value, and then the program's own line.
_urlast_launch()
{
    local i
    for ((i = 2; i < COMP_CWORD; i++)); do
        if [[ ${COMP_WORDS[i]} == -- ]]; then
            _command_offset $((i + 1))
            return
        elif [[ ${COMP_WORDS[i]} == [=:@] || " $2 " == *" ${COMP_WORDS[i]} "* ]]; then
            # Bash breaks a value such as a rule into several words.
            [[ ${COMP_WORDS[i + 1]} == [=:@] ]] || ((i++))
        elif [[ ${COMP_WORDS[i]} != -* ]]; then
            _command_offset "$i"
            return
        fi
    done
    if [[ $prev == --json || $prev == --*suppressions ]]; then
        _filedir
    elif ((i > COMP_CWORD)); then
        return
    elif [[ $cur == -* ]]; then
        _urlast_offer "$1 $2 --help"
    else
        _command_offset "$COMP_CWORD"
    fi
}

_urlast()
{
    # shellcheck disable=SC2034 # _init_completion sets them all
    local cur prev words cword split
    _init_completion -s || return

    case $cword:${words[1]} in
    1:*) _urlast_offer 'run sweep explain list --help --version' ;;
    2:explain) _urlast_offer 'host mock opencl cuda hip level_zero vulkan ur pi' ;;
    *:run) _urlast_launch '--backtrace --break --fail-on-probes --leaks --sync' \
        '--error-exitcode --gen-suppressions --ignore --inject --json --suppressions --timeout' ;;
    *:sweep) _urlast_launch '' '--ignore -j --jobs --json --limit --timeout' ;;
    esac
}

complete -F _urlast urlast
