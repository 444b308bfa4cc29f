# Prints "SECONDS<tab>FUNCTION" for each path of a profile, as perf would name it. perf knows only
# the functions in $symbols, so one that is always inlined counts as its nearest such caller. All of
# a shared library is one function, since tools choose differently among its aliases. Without
# special rights perf sees no time in the kernel, so that is taken off.
($symbols | split("\n") | map({(.): true}) | add) as $is_known
| .functions as $functions
| reduce .paths[] as $path ([];
    $path as [$parent, $function, $calls, $seconds]
    | $functions[$function] as [$name, $source, $line, $estimate, $object]
    | [($seconds // 0) - ($path[9] // 0),
       if $object // "" | contains(".so") then $object | sub("\\.so.*"; "")
       elif $is_known[$name] or $parent == null or ($name | startswith("[")) then $name
       else .[$parent][1] end] as $row
    | .[length] = $row)
| .[] | select(.[0] > 0) | @tsv
