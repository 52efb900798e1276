package dev.trimtab.scaler.nodes.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.trimtab.core.model.BadInput;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Reads {@code --cloud-config} and the files that it names. No message quotes a value. */
public final class ConfigFiles {
    private static final int LARGEST_MIB = 1;

    private ConfigFiles() {}

    public static String read(String setting, Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            byte[] start = in.readNBytes((LARGEST_MIB << 20) + 1);
            if (start.length > LARGEST_MIB << 20) {
                throw new BadInput(setting + ": " + file + " is larger than " + LARGEST_MIB + " MiB");
            }
            return new String(start, UTF_8);
        } catch (IOException e) {
            throw new BadInput(setting + ": cannot read " + file, e);
        }
    }

    /** The texts of a flat object that has no keys but these. */
    public static Map<String, String> settings(JsonNode object, List<String> keys) {
        if (!object.isObject()) {
            throw new BadInput("--cloud-config must hold an object with the keys " + String.join(", ", keys));
        }
        object.forEachEntry((key, value) -> {
            if (!keys.contains(key)) {
                throw new BadInput("--cloud-config: unknown key " + key + "; the keys are " + String.join(", ", keys));
            }
            if (value.isContainerNode()) {
                throw new BadInput("--cloud-config: " + key + " must be a text");
            }
        });
        return object.propertyStream()
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> entry.getValue().asText("")));
    }
}
