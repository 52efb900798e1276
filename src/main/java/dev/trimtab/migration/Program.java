package dev.trimtab.migration;

import java.util.Arrays;
import java.util.Optional;
import java.util.regex.Pattern;

/** The programs that Trimtab replaces, and how each is recognised. */
enum Program {
    CLUSTER_AUTOSCALER("Cluster Autoscaler", "cluster-autoscaler", "cluster-autoscaler"),
    RECOMMENDER("VPA recommender", "vpa-recommender", "recommender"),
    UPDATER("VPA updater", "vpa-updater", "updater"),
    ADMISSION_CONTROLLER("VPA admission controller", "vpa-admission-controller", "admission-controller"),
    NANNY("addon-resizer", "addon-resizer", "pod_nanny");

    private static final Pattern OF_VPA = Pattern.compile("\\bvpa\\b|vertical-?pod-?autoscaler");

    private final String title;
    private final String image;
    private final String executable;

    Program(String title, String image, String executable) {
        this.title = title;
        this.image = image;
        this.executable = executable;
    }

    /** Mirrors put a prefix on the name, and builds a suffix. An operator only installs the program. */
    static Optional<Program> ofImage(String reference) {
        String name = "-" + baseName(reference).replaceFirst("(?s)[:@].*", "") + "-";
        return Arrays.stream(values())
                .filter(program -> name.contains("-" + program.image + "-") && !name.contains("-operator-"))
                .findFirst();
    }

    /** Many programs are called {@code updater}, so VPA's count only where the names around them speak of VPA. */
    static Optional<Program> ofExecutable(String path, String names) {
        String name = baseName(path);
        return Arrays.stream(values())
                .filter(program -> name.equals(program.image)
                        || (name.equals(program.executable)
                                && (!program.image.startsWith("vpa-")
                                        || OF_VPA.matcher(names).find())))
                .findFirst();
    }

    static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    String title() {
        return title;
    }
}
