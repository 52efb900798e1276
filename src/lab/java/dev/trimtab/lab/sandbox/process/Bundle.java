package dev.trimtab.lab.sandbox.process;

import java.util.List;

/**
 * Programs that are installed together from conda-forge, into a folder of their own.
 *
 * @param choices lists of packages, the preferred one first, of which one is installed
 */
public record Bundle(String folder, List<String> programs, List<List<String>> choices) {
    public static final Bundle CONTROL_PLANE = new Bundle(
            "control-plane",
            List.of("etcd", "kube-apiserver", "kube-controller-manager", "kube-scheduler", "kubectl"),
            List.of(
                    List.of("kubernetes-server=1.34", "kubernetes-client=1.34", "etcd"),
                    List.of("kubernetes-server", "kubernetes-client", "etcd")));

    /** One package, such as {@code Bundle.of("kubernetes-helm", "helm")}. */
    public static Bundle of(String condaPackage, String... programs) {
        return new Bundle(condaPackage, List.of(programs), List.of(List.of(condaPackage)));
    }
}
