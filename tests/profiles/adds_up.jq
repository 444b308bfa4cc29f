# Whether the parts of a sampled profile's file add up to their wholes. Code may have no lines.
#
#   jq -e -f adds_up.jq PROFILE
1e-6 as $slack | .paths as $paths
| (($paths | map(.[3]) | add // 0) - .total_seconds | fabs) < $slack * (1 + ($paths | length))
  and all($paths[]; (.[9] // 0) <= .[3] + $slack)
  and all(.line_times[]; (.[6] // 0) <= ([.[3], .[4]] | max) + $slack and .[3] <= .[5] + $slack)
  and all(.line_times | group_by(.[0])[]; (map(.[3]) | add) <= $paths[.[0][0]][3] + $slack)
