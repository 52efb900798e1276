package dev.trimtab.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Streams;
import com.google.common.primitives.Primitives;
import dev.trimtab.cli.flags.UpstreamFlags;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.platform.crds.Shipped;
import dev.trimtab.tools.manifests.Installation;
import dev.trimtab.tools.manifests.Rights;
import dev.trimtab.tools.migration.Secrets;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;

/** Writes the files of the Helm chart that repeat what the code knows: the rights, and the flags of {@code run}. */
final class ChartFiles {
    private static final String DURATION = "^(0|([0-9]*\\.?[0-9]+\\.?(ns|us|µs|μs|ms|s|m|h|d|w))+)$";

    private ChartFiles() {}

    static String roles() {
        List<JsonNode> generated = Json.documents(Shipped.file(Installation.GENERATED));
        return """
                {{- /* `./trimtab generate` writes this file from src/main/kubernetes/kubernetes.yml. */ -}}
                {{- if .Values.rbac.create }}
                {{- $running := .Values.scalers }}
                {{- $acting := .Values.observe | ternary list $running }}
                {{- range .Values.observeScalers }}{{ $acting = without $acting . }}{{ end }}
                """ + role(generated, "ClusterRole") + role(generated, "Role") + "{{- end }}\n";
    }

    static String flags() {
        CommandSpec run = CommandParser.run().options();
        UpstreamFlags upstream = ((UpstreamFlags.Aware) run.userObject()).upstream();
        Map<String, ObjectNode> flags = new TreeMap<>();
        upstream.ignored().forEach(name -> flags.put(name, Json.object().put("ignored", true)));
        upstream.refused()
                .forEach((name, refusal) -> flags.put(
                        name, only("^" + refusal.harmlessValue() + "$", "is not supported: " + refusal.reason())));
        run.options().stream()
                .filter(option -> !option.usageHelp())
                .forEach(option -> Stream.of(option.names())
                        .forEach(name -> flags.put(name.replaceFirst("^-+", ""), describe(option))));
        return "# The flags of `trimtab run`, for templates/_flags.tpl. `./trimtab generate` writes this file.\n"
                + flags.entrySet().stream()
                        .map(flag -> '"' + flag.getKey() + "\": " + flag.getValue() + "\n")
                        .collect(Collectors.joining());
    }

    private static String role(List<JsonNode> generated, String kind) {
        StringBuilder text = new StringBuilder(
                "---\napiVersion: rbac.authorization.k8s.io/v1\nkind: " + kind + "\nmetadata:\n  name: trimtab\n");
        text.append(kind.equals("Role") ? "  namespace: {{ .Release.Namespace | quote }}\n" : "");
        text.append("  labels: {{- include \"trimtab.labels\" . | nindent 4 }}\nrules:\n");
        String open = "";
        for (Rights.Grant grant : Rights.grants(generated, kind)) {
            String condition = condition(grant);
            if (!condition.equals(open)) {
                text.append(open.isEmpty() ? "" : "{{- end }}\n")
                        .append(condition.isEmpty() ? "" : "{{- if " + condition + " }}\n");
                open = condition;
            }
            text.append("  - ")
                    .append(grant.rule()
                            .toString()
                            .replaceAll("\"(\\w[\\w./-]*)\"", "$1")
                            .replaceAll("([,:])", "$1 "))
                    .append('\n');
        }
        return text + (open.isEmpty() ? "" : "{{- end }}\n");
    }

    private static String condition(Rights.Grant grant) {
        if (grant.core()) {
            return grant.toAct() ? "not .Values.observe" : "";
        }
        List<String> tests = grant.neededBy().stream()
                .sorted()
                .map(scaler -> "has \"" + scaler.label() + "\" " + (grant.toAct() ? "$acting" : "$running"))
                .toList();
        return tests.size() == 1 ? tests.getFirst() : tests.stream().collect(Collectors.joining(") (", "or (", ")"));
    }

    private static ObjectNode describe(OptionSpec option) {
        Class<?> type = option.auxiliaryTypes()[0];
        String fixed = InstalledFlags.FIXED.get(option.names()[0]);
        ObjectNode flag;
        if (fixed != null) {
            flag = only(
                    "^((0\\.0\\.0\\.0)?:)?" + option.defaultValue() + "$", "cannot be changed in this chart: " + fixed);
        } else if (option.typeInfo().isBoolean()) {
            flag = only("^(?i)(true|false|t|f|1|0)$", "must be true or false");
        } else if (option.completionCandidates() != null) {
            List<String> names = Streams.stream(option.completionCandidates())
                    .map(name -> name.toLowerCase(Locale.ROOT))
                    .toList();
            flag = only("^(?i)((" + String.join("|", names) + "),?)+$", "must be of " + String.join(", ", names));
        } else if (type == Duration.class) {
            flag = only(DURATION, "must be a duration such as 30s or 1h30m");
        } else if (Number.class.isAssignableFrom(Primitives.wrap(type))) {
            boolean whole = Primitives.wrap(type) != Double.class;
            flag = whole
                    ? only("^[+-]?[0-9]+$", "must be a whole number")
                    : only("^[+-]?[0-9]*\\.?[0-9]+\\.?([eE][+-]?[0-9]+)?$", "must be a number");
        } else {
            flag = Json.object();
        }
        if (Secrets.inFlag(option, "Authorization=x")) {
            flag.put("secret", Secrets.inFlag(option, "x") ? "." : Secrets.SECRET_HEADER.pattern());
        }
        return flag.put("boolean", option.typeInfo().isBoolean());
    }

    private static ObjectNode only(String pattern, String otherwise) {
        return Json.object().put("pattern", pattern).put("otherwise", otherwise);
    }
}
