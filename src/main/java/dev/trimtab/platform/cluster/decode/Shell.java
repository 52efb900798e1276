package dev.trimtab.platform.cluster.decode;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** As much of the shell's syntax as a container's {@code sh -c} script needs to be read. Nothing is run. */
public final class Shell {
    private static final Pattern PLAIN = Pattern.compile("[\\w@%+=:,./-]+");
    private static final Pattern TOKEN = Pattern.compile("""
            (?<skip> [\\ \\t\\r]++ | \\\\\\n | \\#[^\\n]*+ )
            | (?<redirect> [0-9&]?[<>]++&?[\\ \\t]*+[^\\s;&|]*+ )
            | (?<end> [\\n;&|()] )
            | (?: '[^']*+' | "(?:[^"\\\\]++|\\\\.)*+" | \\\\. | \\$\\([^)]*+\\) | `[^`]*+` | [^\\s;&|()<>] )++
            """, Pattern.COMMENTS | Pattern.DOTALL);
    private static final Pattern QUOTED =
            Pattern.compile("'([^']*+)'|\"((?:[^\"\\\\]++|\\\\.)*+)\"|\\\\(.)", Pattern.DOTALL);

    private Shell() {}

    /** The words of each simple command, without quotes and redirections. Variables stay as they are written. */
    public static List<List<String>> commands(String script) {
        List<List<String>> commands = new ArrayList<>();
        commands.add(new ArrayList<>());
        Matcher token = TOKEN.matcher(script);
        while (token.find()) {
            if (token.group("end") != null) {
                commands.add(new ArrayList<>());
            } else if (token.group("skip") == null && token.group("redirect") == null) {
                commands.getLast().add(unquoted(token.group()));
            }
        }
        return commands.stream().filter(words -> !words.isEmpty()).toList();
    }

    public static String quoted(String word) {
        return PLAIN.matcher(word).matches() ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    private static String unquoted(String word) {
        return QUOTED.matcher(word)
                .replaceAll(part -> Matcher.quoteReplacement(
                        part.group(1) != null
                                ? part.group(1)
                                : part.group(2) != null
                                        ? part.group(2).replace("\\\n", "").replaceAll("\\\\([\"\\\\$`])", "$1")
                                        : part.group(3).replace("\n", "")));
    }
}
