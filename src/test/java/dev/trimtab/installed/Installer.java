package dev.trimtab.installed;

import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.testing.Tool;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The ways to install and remove Trimtab. Only ordinary flags shorten its waits, and lengthen its Lease for an emulated node. */
enum Installer {
    KUBECTL {
        @Override
        void install(Outside cluster) {
            cluster.kubectl.pipe(manifests(), "apply", "-f", "-").success();
        }

        @Override
        void remove(Outside cluster) {
            cluster.kubectl
                    .pipe(manifests(), "delete", "--ignore-not-found", "-f", "-")
                    .success();
        }

        // As the last release's manual said: CRDs and all in one apply.
        @Override
        void installPrevious(Outside cluster, Path deploy, String image) throws IOException {
            String manifests = Files.readString(deploy.resolve("install.yaml"))
                    .replaceFirst("image: \"trimtab:.*", "image: \"" + image + "\"")
                    .replaceFirst("(?m)^( +- )\"run\"$", "$0\n$1" + String.join("\n$1", FLAGS));
            cluster.kubectl.pipe(manifests, "apply", "-f", "-").success();
        }
    },
    HELM {
        @Override
        void install(Outside cluster) {
            upgrade(Path.of("deploy"), Outside.IMAGE);
        }

        @Override
        void remove(Outside cluster) {
            helm().run("uninstall", "trimtab", "--ignore-not-found").success();
        }

        @Override
        void installPrevious(Outside cluster, Path deploy, String image) {
            // That chart has CRDs, and those of an earlier installation have stayed.
            upgrade(deploy, image, "--force-conflicts");
        }
    };

    private static final List<String> FLAGS = List.of(
            "--recommender-interval=10s",
            "--updater-interval=10s",
            "--leader-elect-lease-duration=60s",
            "--leader-elect-renew-deadline=45s",
            "--horizontal-pod-autoscaler-downscale-stabilization=15s",
            "--horizontal-pod-autoscaler-cpu-initialization-period=0s");

    abstract void install(Outside cluster);

    abstract void remove(Outside cluster);

    /** From the folder {@code deploy} of the last release. */
    abstract void installPrevious(Outside cluster, Path deploy, String image) throws IOException;

    private static String manifests() {
        return Tool.trimtab()
                .with("manifests", "--image=" + Outside.IMAGE, "--")
                .run(FLAGS.toArray(String[]::new))
                .success();
    }

    private static void upgrade(Path deploy, String image, String... options) {
        helm().with("upgrade", "--install")
                .with(options)
                .run(
                        "trimtab",
                        deploy.resolve("helm/trimtab").toString(),
                        "--set=image=" + image,
                        "--set-json=flags=" + Json.tree(FLAGS))
                .success();
    }

    private static Tool helm() {
        return Tool.helm().on(Outside.KUBECONFIG).with("--namespace=kube-system");
    }
}
