package dev.trimtab.scaler.resizer.live;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Resources;
import dev.trimtab.platform.cluster.ApiServer;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.Reply;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.resizer.sizing.Formula;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jboss.logging.Logger;

/** The document of 1.8 whose values override the flags. One that is missing or broken leaves the flags in force. */
public final class NannyConfiguration {
    private static final Logger LOG = Logger.getLogger(NannyConfiguration.class);
    private static final String NAME = "NannyConfiguration";
    private static final int LONGEST = 65_536;

    private final Formula flags;
    private String lastProblem = "";

    public NannyConfiguration(Formula flags) {
        this.flags = flags;
    }

    public Formula fromDirectory(Path directory) {
        Path file = directory.resolve(NAME);
        try (InputStream in = Files.newInputStream(file)) {
            return from(file.toString(), new String(in.readNBytes(LONGEST + 1), UTF_8));
        } catch (IOException e) {
            return fallBack(file + " cannot be read (" + e.getClass().getSimpleName() + ")");
        }
    }

    /** Throws {@link Failure} if the API server does not say, since the flags might then shrink the add-on. */
    public Formula fromConfigMap(ApiServer api, Key key) {
        Reply reply = api.get(Kind.CONFIG_MAP, key);
        if (!reply.ok() && !reply.notFound()) {
            throw new Failure("ConfigMap " + key + " cannot be read: " + reply.problem());
        }
        return from(
                "key " + NAME + " of ConfigMap " + key,
                reply.body().path("data").path(NAME).asText(""));
    }

    Formula from(String where, String text) {
        try {
            if (text.length() > LONGEST) {
                throw new BadInput("it is longer than 64 KiB");
            }
            JsonNode document =
                    Json.documents(text).stream().findFirst().orElseThrow(() -> new BadInput("it is missing or empty"));
            if (!document.path("apiVersion").asText().equals("nannyconfig/v1alpha1")) {
                throw new BadInput("apiVersion is not nannyconfig/v1alpha1");
            }
            Formula formula = new Formula(
                    flags.base().overriddenBy(amounts(document, "baseCPU", "baseMemory", Set.of(""))),
                    flags.perNode().overriddenBy(amounts(document, "cpuPerNode", "memoryPerNode", Set.of("", "0"))));
            lastProblem = "";
            return formula;
        } catch (BadInput e) {
            return fallBack(where + ": " + e.getMessage());
        }
    }

    private static Resources amounts(JsonNode document, String cpuField, String memoryField, Set<String> unset) {
        Map<String, Quantity> amounts = new HashMap<>();
        Map.of(Resources.CPU, cpuField, Resources.MEMORY, memoryField).forEach((resource, field) -> {
            String text = document.path(field).asText("");
            if (!unset.contains(text)) {
                amounts.put(resource, Formula.amount(field, text));
            }
        });
        return new Resources(amounts);
    }

    private Formula fallBack(String problem) {
        if (!problem.equals(lastProblem)) {
            lastProblem = problem;
            LOG.warnf("Using the flags alone: %s", problem);
        }
        return flags;
    }
}
