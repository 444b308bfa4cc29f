# copy_grader PREFIX [--without-solutions]: the atpos on the PATH, and what it needs to grade.
copy_grader() {
  local build
  build=$(dirname "$(command -v atpos)")/..
  mkdir -p "$1"/{bin,libexec/atpos}
  cp "$build/bin/atpos" "$1/bin/"
  cp -r "$build/libexec/atpos/grade" "$1/libexec/atpos/"
  cp -r "$build"/{include,share} "$1/"
  [[ -z ${2:-} ]] || rm -r "$1/share/atpos/course/benchmarks/course/mysteries"
}
