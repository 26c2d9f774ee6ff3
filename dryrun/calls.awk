# Reads the runtime's sources, then calls.txt. With want=aliases it writes a linker script, and with want=lacking the
# calls that nothing serves.
FILENAME ~ /\.c$/ {
    if (split($0, words, /, */) > 2 && words[1] ~ /^API\(/)
        defined[words[2]] = 1
    next
}

/^#/ || !NF { next }

function serve(name, server) {
    if (name in defined)
        return
    if (server != name && want == "aliases")
        print name " = " server ";"
    if (server == name && want == "lacking")
        print "LACKING(" name ")"
}

# A call that is lacking stands for itself, so that the report has the name that the program used.
function server_of(name) {
    return name in defined || !(shared in defined) ? name : shared
}

{
    words_end = NF > 2 && $(NF - 1) == "=" ? NF - 2 : NF
    shared = words_end < NF ? $NF : $1
    if (words_end < NF && !(shared in defined)) {
        print FILENAME ":" FNR ": nothing defines " shared >"/dev/stderr"
        exit 1
    }
    name = $1
    serve(name, server_of(name))
    for (i = 2; i <= words_end; i++) {
        if ($i == "hip")
            sub(/cuda/, "hip", name)
        serve($i == "hip" ? name : $i ~ /^_Z/ ? $i : name $i, server_of(name))
    }
}
