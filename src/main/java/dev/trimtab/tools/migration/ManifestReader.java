package dev.trimtab.tools.migration;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.tools.input.YamlTree;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.yaml.snakeyaml.error.MarkedYAMLException;
import org.yaml.snakeyaml.error.YAMLException;

/** Reads files into an inventory, a document at a time. A parser's own message may quote a secret, so none is passed on. */
public final class ManifestReader {
    public static final int LARGEST_MIB = 32;
    public static final int MOST_FILES = 10_000;

    private static final int DEEPEST = 100;
    private static final int MOST_ALIASES = 50;
    private static final int MOST_VALUES = 2_000_000;
    private static final Pattern EXTENSION = Pattern.compile("(?i)\\.(ya?ml|json)$");
    /** It lists a folder's manifests, and needs no kind of its own. */
    private static final Pattern KUSTOMIZATION = Pattern.compile("(?i)kustomization\\.ya?ml");

    private static final Pattern SEPARATOR = Pattern.compile("^(?=---(\\s|$))", Pattern.MULTILINE);
    private static final Pattern JSON = Pattern.compile("\\s*+(\\[\\s*+)?\\{\\s*+\"");

    private final Inventory inventory = new Inventory();

    private ManifestReader() {}

    /** A path is a file, a folder with its sub-folders, or {@code -}. Throws {@link BadInput} if one does not exist. */
    public static Inventory read(List<Path> paths, InputStream standardInput) {
        ManifestReader manifests = new ManifestReader();
        for (Path file :
                paths.stream().flatMap(path -> files(path).stream()).distinct().toList()) {
            String name = isStandardInput(file) ? "standard input" : file.toString();
            try (InputStream in = isStandardInput(file) ? standardInput : Files.newInputStream(file)) {
                manifests.file(name, in.readNBytes((LARGEST_MIB << 20) + 1));
            } catch (IOException _) {
                manifests.inventory.couldNotRead(name, "the file cannot be read");
            }
        }
        return manifests.inventory;
    }

    private static boolean isStandardInput(Path path) {
        return path.toString().equals("-");
    }

    private static List<Path> files(Path path) {
        if (!isStandardInput(path) && !Files.exists(path)) {
            throw new BadInput(path + ": no such file or folder");
        }
        if (isStandardInput(path) || !Files.isDirectory(path)) {
            return List.of(path);
        }
        try (Stream<Path> tree = Files.walk(Files.isSymbolicLink(path) ? path.toRealPath() : path)) {
            List<Path> files = tree.filter(
                            file -> EXTENSION.matcher(file.toString()).find() && Files.isRegularFile(file))
                    .filter(file -> !KUSTOMIZATION
                            .matcher(file.getFileName().toString())
                            .matches())
                    .limit(MOST_FILES + 1)
                    .sorted()
                    .toList();
            if (files.isEmpty() || files.size() > MOST_FILES) {
                throw new BadInput(path + " holds " + (files.isEmpty() ? "no" : "more than " + MOST_FILES)
                        + " .yaml, .yml or .json files");
            }
            return files;
        } catch (IOException | UncheckedIOException e) {
            throw new BadInput(path + ": cannot be searched: " + e.getMessage(), e);
        }
    }

    private void file(String name, byte[] content) {
        if (content.length > LARGEST_MIB << 20) {
            inventory.couldNotRead(name, "it is larger than " + LARGEST_MIB + " MiB");
            return;
        }
        String text = new String(content, UTF_8).replaceFirst("^\uFEFF", "");
        long line = 1;
        for (String document : SEPARATOR.split(text, -1)) {
            if (JSON.matcher(document).lookingAt()) {
                json(name, document);
            } else {
                yaml(name, line, document);
            }
            line += document.lines().count();
        }
    }

    /** YAML forbids the tabs that JSON is often indented with, and values that follow each other. */
    private void json(String name, String text) {
        try (JsonParser parser = Json.MAPPER.createParser(text)) {
            while (parser.nextToken() != null) {
                add(at(name, parser.currentTokenLocation().getLineNr()), Json.MAPPER.readTree(parser));
            }
        } catch (JsonProcessingException e) {
            inventory.couldNotRead(
                    e.getLocation() == null ? name : at(name, e.getLocation().getLineNr()),
                    "not valid JSON, or nested too deeply");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void yaml(String name, long line, String text) {
        try {
            YamlTree yaml = new YamlTree(DEEPEST, MOST_VALUES, false);
            yaml.documents(text, MOST_ALIASES)
                    .forEach(root -> add(at(name, line + YamlTree.lineOf(root) - 1), yaml.tree(root)));
        } catch (MarkedYAMLException e) {
            inventory.couldNotRead(
                    at(
                            name,
                            line
                                    + (e.getProblemMark() == null
                                            ? 0
                                            : e.getProblemMark().getLine())),
                    "not valid YAML");
        } catch (YAMLException _) {
            inventory.couldNotRead(
                    at(name, line),
                    "not UTF-8 text, or past a limit: " + DEEPEST + " levels, " + MOST_ALIASES + " aliases and "
                            + MOST_VALUES + " values in a document");
        }
    }

    private void add(String where, JsonNode document) {
        String kind = document.path("kind").asText();
        JsonNode items = kind.endsWith("List") ? document.path("items") : document;
        if (items.path(0).has("op") && items.path(0).has("path")) {
            // A JSON patch, as Kustomize keeps them beside manifests.
            return;
        }
        if (!items.isArray()) {
            try {
                inventory.add(document);
            } catch (BadInput e) {
                inventory.couldNotRead(where, String.valueOf(e.getMessage()));
            }
            return;
        }
        for (int i = 0; i < items.size(); i++) {
            // The API server leaves the kind out of a list's items.
            if (items.get(i) instanceof ObjectNode item && !item.has("kind") && kind.length() > "List".length()) {
                item.put("kind", kind.replaceFirst("List$", ""))
                        .put("apiVersion", document.path("apiVersion").asText());
            }
            add(where + ", item " + (i + 1), items.get(i));
        }
    }

    private static String at(String name, long line) {
        return name + ", line " + line;
    }
}
