package dev.trimtab.platform.crds;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.io.Resources;
import dev.trimtab.core.model.Failure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads {@code deploy/} from the class path, be that a folder, a jar or the native executable. */
public final class Shipped {
    private Shipped() {}

    /** Every CustomResourceDefinition, as one YAML stream. */
    public static String crds() {
        return folder("crds");
    }

    /** One file, such as {@code examples/horizontal.yaml}. */
    public static String file(String name) {
        try {
            return Resources.toString(Resources.getResource("deploy/" + name), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The YAML files of a folder, in the order of their names, as one stream. */
    public static String folder(String name) {
        return names(name).stream()
                .filter(file -> file.endsWith(".yaml") || file.endsWith(".yml"))
                .sorted()
                .map(file -> "---\n"
                        + file(name + "/" + file).replaceFirst("\\A---\\R", "").stripTrailing() + "\n")
                .collect(Collectors.joining());
    }

    private static synchronized List<String> names(String folder) {
        URL url = Thread.currentThread().getContextClassLoader().getResource("deploy/" + folder);
        if (url == null) {
            return List.of();
        }
        try {
            URI uri = url.toURI();
            // A jar and the native executable's resources are each a file system that has to be opened.
            try (FileSystem _ = uri.getScheme().equals("file") ? null : FileSystems.newFileSystem(uri, Map.of());
                    Stream<Path> files = Files.list(Path.of(uri))) {
                return files.map(file -> String.valueOf(file.getFileName())).toList();
            }
        } catch (IOException | URISyntaxException e) {
            throw new Failure("cannot list deploy/" + folder + " in the program: " + e, e);
        }
    }
}
