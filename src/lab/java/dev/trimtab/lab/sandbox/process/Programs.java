package dev.trimtab.lab.sandbox.process;

import com.google.common.base.Splitter;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Failure;
import java.io.File;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/**
 * Finds a program in the folder {@code $TRIMTAB_PROGRAMS}, on PATH or in the user's cache, and installs it there from
 * conda-forge if it is in none.
 */
public final class Programs {
    private static final List<String> INSTALLERS = List.of("micromamba", "mamba", "conda");
    private static final Duration LONGEST_INSTALL = Duration.ofMinutes(20);

    /** A file lock keeps other processes out, but not other threads. */
    private static final Object INSTALLING = new Object();

    private final Map<String, String> environment;
    private final Consumer<String> progress;

    public Programs(Map<String, String> environment, Consumer<String> progress) {
        this.environment = environment;
        this.progress = progress;
    }

    public static Programs ofThisMachine() {
        return new Programs(System.getenv(), System.err::println);
    }

    /** Throws {@link Failure}, which says what to install, if the program cannot be had. */
    public Path find(Bundle bundle, String program) {
        return chosen(program).or(() -> onPath(program)).orElseGet(() -> {
            Path prefix = cache().resolve(bundle.folder());
            if (!complete(bundle, prefix)) {
                install(bundle, prefix);
            }
            return prefix.resolve("bin").resolve(program);
        });
    }

    private Optional<Path> chosen(String program) {
        String folder = environment.getOrDefault("TRIMTAB_PROGRAMS", "");
        if (!folder.isEmpty() && !Files.isDirectory(Path.of(folder))) {
            throw new BadInput("TRIMTAB_PROGRAMS: " + folder + " is not a folder");
        }
        return folder.isEmpty()
                ? Optional.empty()
                : Optional.of(Path.of(folder, program).toAbsolutePath()).filter(Programs::runnable);
    }

    private Optional<Path> onPath(String program) {
        return Splitter.on(File.pathSeparatorChar)
                .omitEmptyStrings()
                .splitToStream(environment.getOrDefault("PATH", ""))
                .map(folder -> Path.of(folder, program).toAbsolutePath())
                .filter(Programs::runnable)
                .findFirst();
    }

    private Path cache() {
        String given = environment.getOrDefault("XDG_CACHE_HOME", "");
        Path home = Path.of(environment.getOrDefault("HOME", System.getProperty("user.home")));
        return (given.isEmpty() ? home.resolve(".cache") : Path.of(given))
                .resolve("trimtab")
                .toAbsolutePath();
    }

    /** The mark is looked at last, since an install sets it before it writes any program. */
    private static boolean complete(Bundle bundle, Path prefix) {
        return hasPrograms(bundle, prefix) && !Files.exists(unfinishedMark(prefix));
    }

    private static boolean hasPrograms(Bundle bundle, Path prefix) {
        return bundle.programs().stream()
                .allMatch(program -> runnable(prefix.resolve("bin").resolve(program)));
    }

    private static boolean runnable(Path file) {
        return Files.isRegularFile(file) && Files.isExecutable(file);
    }

    /** Conda writes the folder's path into its files, so an install cannot be made elsewhere and then renamed. */
    private static Path unfinishedMark(Path prefix) {
        return prefix.resolveSibling(prefix.getFileName() + ".unfinished");
    }

    private void install(Bundle bundle, Path prefix) {
        Path installer = INSTALLERS.stream()
                .flatMap(name -> onPath(name).stream())
                .findFirst()
                .orElseThrow(() -> new Failure("put " + String.join(", ", bundle.programs())
                        + " on PATH, or install micromamba, mamba or conda, with which Trimtab fetches conda-forge's "
                        + String.join(", ", bundle.choices().getLast())));
        synchronized (INSTALLING) {
            try {
                Files.createDirectories(cache());
                try (FileChannel lock = FileChannel.open(
                        cache().resolve(bundle.folder() + ".lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE)) {
                    lock.lock();
                    if (!complete(bundle, prefix)) {
                        Files.writeString(unfinishedMark(prefix), "");
                        create(installer, bundle, prefix);
                        Files.delete(unfinishedMark(prefix));
                    }
                }
            } catch (IOException e) {
                throw new Failure("cannot install into " + prefix + ": " + e, e);
            }
        }
    }

    private void create(Path installer, Bundle bundle, Path prefix) throws IOException {
        String lastWords = "";
        for (List<String> packages : bundle.choices()) {
            progress.accept("Installing " + String.join(", ", packages) + " from conda-forge into " + prefix);
            if (Files.exists(prefix)) {
                MoreFiles.deleteRecursively(prefix, RecursiveDeleteOption.ALLOW_INSECURE);
            }
            List<String> command = new ArrayList<>(List.of(
                    installer.toString(),
                    "create",
                    "--yes",
                    "--quiet",
                    "--prefix",
                    prefix.toString(),
                    "--override-channels",
                    "--channel",
                    "conda-forge"));
            command.addAll(packages);
            try (Workspace workspace = new Workspace()) {
                ChildProcess child = workspace.start("install", command, environment);
                if (child.awaitExit(LONGEST_INSTALL) == 0 && hasPrograms(bundle, prefix)) {
                    return;
                }
                lastWords = child.tail(5);
            }
        }
        throw new Failure(installer + " could not install "
                + String.join(", ", bundle.choices().getLast()) + " from conda-forge; put "
                + String.join(", ", bundle.programs()) + " on PATH instead. " + lastWords);
    }
}
