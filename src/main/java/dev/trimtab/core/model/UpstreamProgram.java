package dev.trimtab.core.model;

import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Other autoscalers' programs, and how each is recognised. */
public enum UpstreamProgram {
    CLUSTER_AUTOSCALER("Cluster Autoscaler", "cluster-autoscaler", "cluster-autoscaler"),
    RECOMMENDER("VPA recommender", "vpa-recommender", "recommender"),
    UPDATER("VPA updater", "vpa-updater", "updater"),
    ADMISSION_CONTROLLER("VPA admission controller", "vpa-admission-controller", "admission-controller"),
    NANNY("addon-resizer", "addon-resizer", "pod_nanny"),
    INTELLIGENT_HPA("Intelligent HPA", "intelligent-hpa-controller", "intelligent-hpa-controller"),
    /** Trimtab does not replace it, and only needs to know that it adds nodes. */
    KARPENTER("Karpenter", "karpenter", "karpenter");

    private static final List<UpstreamProgram> ALL = List.of(values());
    private static final Pattern OF_VPA = Pattern.compile("\\bvpa\\b|vertical-?pod-?autoscaler");
    private static final Pattern COMPANION = Pattern.compile("-(operator|provider|grpc|exporter|configurer)-");

    private final String title;
    private final String image;
    private final String executable;

    UpstreamProgram(String title, String image, String executable) {
        this.title = title;
        this.image = image;
        this.executable = executable;
    }

    /** A quick test that nearly all of a cluster's images and arguments fail. */
    public static boolean mentionedIn(String text) {
        for (UpstreamProgram program : ALL) {
            if (text.contains(program.image) || text.contains(program.executable)) {
                return true;
            }
        }
        return text.equals("nanny");
    }

    /** Mirrors put a prefix on the name, and builds a suffix. An operator or a plug-in is not the program itself. */
    public static Optional<UpstreamProgram> ofImage(String reference) {
        String name = "-"
                + baseName(reference.replace("karpenter/controller", "karpenter"))
                        .replaceFirst("(?s)[:@].*", "") + "-";
        return ALL.stream()
                .filter(program -> name.contains("-" + program.image + "-")
                        && !COMPANION.matcher(name).find())
                .findFirst();
    }

    /** Many programs are called {@code updater}, so VPA's count only where the names around them speak of VPA. */
    public static Optional<UpstreamProgram> ofExecutable(String path, String names) {
        String name = baseName(path);
        return ALL.stream()
                .filter(program -> name.equals(program.image)
                        || (name.equals(program.executable)
                                && (!program.partOfVpa()
                                        || OF_VPA.matcher(names).find())))
                .findFirst();
    }

    public static String baseName(String path) {
        return path.substring(path.lastIndexOf('/') + 1);
    }

    public boolean partOfVpa() {
        return image.startsWith("vpa-");
    }

    public boolean addsNodes() {
        return this == CLUSTER_AUTOSCALER || this == KARPENTER;
    }

    public String title() {
        return title;
    }
}
