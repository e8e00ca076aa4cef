# shellcheck shell=bash
# Bash completion for pathshm, pathshm-repair and pathshm-worker. Commands, options and their
# alternatives are read from --help, so this file need not follow them.

_pathshm_offer() {
    mapfile -t COMPREPLY < <(compgen "$@" -- "${COMP_WORDS[COMP_CWORD]}")
}

_pathshm_offer_files() {
    compopt -o filenames 2>/dev/null
    _pathshm_offer -f
}

# What the help text $1 calls the value of the option $2; nothing for a flag.
_pathshm_value_of() {
    awk -v option="$2" '$1 == option && $0 ~ /^  --[^ ]+ [^ ]/ { print $2 }' <<<"$1"
}

_pathshm() {
    local program=${COMP_WORDS[0]/#\~/$HOME} command='' first=1 help value operands=0 cache='' i
    local tool=${program%-repair}
    tool=${tool%-worker}
    COMPREPLY=()
    if [[ $program == "$tool" ]]; then
        if ((COMP_CWORD == 1)) || [[ ${COMP_WORDS[1]} == help ]]; then
            _pathshm_offer -W "--help --version $("$tool" --help | awk '/^  [a-z]/ { print $1 }')"
            return
        fi
        command=${COMP_WORDS[1]} first=2
    fi
    if [[ $command == view ]]; then
        if ((COMP_CWORD == 2)); then
            _pathshm_offer -W 'create destroy list'
            return
        fi
        first=3
    fi
    help=$("$program" ${command:+"$command"} --help 2>/dev/null) || return
    for ((i = first; i < COMP_CWORD; i++)); do
        if [[ $value ]]; then
            value=''
        elif [[ ${COMP_WORDS[i]} == --* ]]; then
            value=$(_pathshm_value_of "$help" "${COMP_WORDS[i]}")
        else
            cache=${cache:-${COMP_WORDS[i]}}
            operands=$((operands + 1))
        fi
    done
    case $value in
    *'|'*) _pathshm_offer -W "${value//|/ }" ;;
    FILE) _pathshm_offer_files ;;
    VIEW) _pathshm_offer -W "$("$tool" view list "$cache" 2>/dev/null)" ;;
    PROFILE)
        _pathshm_offer -W "$("$tool" stat "$cache" 2>/dev/null | awk -F'[ :]+' '$2 == "profile" { print $3 }')"
        ;;
    FORMAT) _pathshm_offer -W "$(sed -n '/^Formats:/{N;s/^Formats://p}' <<<"$help")" ;;
    GROUP) _pathshm_offer -g ;;
    ?*) ;;
    *)
        if [[ ${COMP_WORDS[COMP_CWORD]} == -* ]]; then
            _pathshm_offer -W "$(awk '/^  --/ { print $1 }' <<<"$help")"
        elif [[ $help == *NAME...* || ($operands == 0 && $command != list) ]]; then
            _pathshm_offer -W "$("$tool" list 2>/dev/null | awk '$1 ~ /^[[:alnum:]_.-]+$/ { print $1 }')"
        elif [[ $operands == 1 && $command == @(build|save|render) ]]; then
            _pathshm_offer_files
        elif [[ $operands == 3 && $command == arc ]]; then
            _pathshm_offer -W 'closed built open'
        elif [[ $command == view && ${COMP_WORDS[2]} == destroy ]]; then
            _pathshm_offer -W "$("$tool" view list "$cache" 2>/dev/null)"
        fi
        ;;
    esac
}

complete -F _pathshm pathshm pathshm-repair pathshm-worker
