# shellcheck shell=bash
# Finds Java 25 and starts the program. The checkout's launcher and the release archive's both source this.

cache=${XDG_CACHE_HOME:-${HOME:-/tmp}/.cache}/trimtab

say() { echo "trimtab: $*" >&2; }
die() { say "$2"; exit "$1"; }

# Usage: find_java TOOL. The tool is javac where a JDK is needed, and java where a JRE will do.
find_java() {
  local on_path='' installed=$cache/jdk/lib/jvm home
  if command -v "$1" >/dev/null; then on_path=$(dirname "$(dirname "$(readlink -f "$(command -v "$1")")")"); fi
  if [ -e "$cache/jdk.unfinished" ]; then installed=''; fi
  for home in "${JAVA_HOME:-}" "${GRAALVM_HOME:-}" "$on_path" /usr/lib/jvm/* /Library/Java/JavaVirtualMachines/*/Contents/Home \
    /opt/homebrew/opt/openjdk*/libexec/openjdk.jdk/Contents/Home "${HOME:-}"/.sdkman/candidates/java/* "$installed"; do
    if [ -n "$home" ] && [ -x "$home/bin/$1" ] && grep -qs '^JAVA_VERSION="25[."-]' "$home/release"; then
      export JAVA_HOME=$home
      return
    fi
  done
  return 1
}

need_java() {
  find_java "$1" && return
  local installer
  installer=$(command -v micromamba || command -v mamba || command -v conda) ||
    die 1 "JDK 25 was not found. Install one and set JAVA_HOME, or install micromamba, which can then fetch it."
  say "installing conda-forge's OpenJDK 25 in $cache/jdk"
  mkdir -p "$cache" && touch "$cache/jdk.unfinished" && rm -rf "$cache/jdk"
  "$installer" create --yes --quiet --prefix "$cache/jdk" --override-channels --channel conda-forge 'openjdk=25' >&2 </dev/null ||
    die 1 "could not install OpenJDK 25. Install one and set JAVA_HOME."
  rm "$cache/jdk.unfinished"
  find_java "$1" || die 1 "the JDK in $cache/jdk is not usable. Install JDK 25 and set JAVA_HOME."
}

# Usage: prefer_native EXECUTABLE ARGUMENTS. It returns only for the commands that run a control plane from the JVM,
# which then start the executable as the controller.
prefer_native() {
  case ${2:-} in
    demo | bench) export TRIMTAB_COMMAND=${TRIMTAB_COMMAND:-$1} ;;
    *) exec "$@" ;;
  esac
}

# Usage: exec_jar JAR LAB-JAR OPTIONS-FILE ARGUMENTS. The file is for commands that run long; the others want the full compiler.
exec_jar() {
  local app=${1%/*} program=(-jar "$1") options=(-XX:+UseSerialGC)
  case "${4:-} ${5:-}" in
    'run '* | 'nanny '* | 'demo '*) options=("@$3") ;;
    # A simulation runs all of the scalers' code. With the usual inlining, compiling that takes as much CPU as running it.
    'simulate '* | 'bench simulate') options+=(-XX:MaxInlineLevel=5 -XX:FreqInlineSize=80 -XX:InlineSmallCode=1000) ;;
  esac
  case ${4:-} in demo | bench)
    [ -f "$2" ] || die 2 "$4 is no part of the image; run it from a checkout or from the release archive"
    program=("-Dtrimtab.jar=$1" -Djava.util.logging.manager=org.jboss.logmanager.LogManager
      -cp "$2:$app/app/*:$app/lib/boot/*:$app/lib/main/*" dev.trimtab.lab.cli.LabMain)
    ;;
  esac
  shift 3
  # shellcheck disable=SC2086 # JAVA_OPTS is a list of words.
  exec "$JAVA_HOME/bin/java" "${options[@]}" --enable-native-access=ALL-UNNAMED --sun-misc-unsafe-memory-access=allow \
    ${JAVA_OPTS:-} "${program[@]}" "$@"
}
