package dev.trimtab.tools.report.read;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.core.model.ClusterView;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PodOwnersTest {
    private static final String LONG = "a".repeat(52);

    private final PodOwners owners = new PodOwners(
            new ClusterView(),
            "shop",
            Stream.of(
                            "Deployment web",
                            "Deployment web-2",
                            "DaemonSet web-agent",
                            "StatefulSet db",
                            "CronJob backup",
                            "Deployment " + LONG)
                    .map(text -> text.split(" ", 2))
                    .map(parts -> new Ref("", parts[0], new Key("shop", parts[1]), ""))
                    .toList());

    @ParameterizedTest
    @CsvSource({
        "web-5d4f8c7b9d-x7k2p,web",
        "web-2-5d4f8c7b9d-x7k2p,web-2",
        "web-agent-x7k2p,web-agent",
        "db-12,db",
        "backup-29012345-x7k2p,backup",
        "web-worker-x7k2p,",
        "web-worker-5d4f8c7b9d-x7k2p,",
        "db-admin-0,",
        "backup-manual-x7k2p,"
    })
    void aPastPodIsKnownByItsNameAndThatOfADeletedNeighbourIsNobodys(String pod, String workload) {
        assertThat(owners.of(pod).map(id -> id.key().name())).isEqualTo(Optional.ofNullable(workload));
    }

    @Test
    void aNameThatKubernetesHasCutStillTells() {
        assertThat(owners.of(LONG + "-5d4f8x7k2p").map(id -> id.key().name())).contains(LONG);
    }

    @Test
    void aRecordedOwnerWinsOverTheName() {
        owners.note("web-k8sv1-x7k2p", "DaemonSet", "web-k8sv1");
        owners.note("web-odd", "ReplicaSet", "web-abc");

        assertThat(owners.of("web-k8sv1-x7k2p").map(Ref.Id::toString)).contains("DaemonSet shop/web-k8sv1");
        assertThat(owners.of("web-odd").map(Ref.Id::toString)).contains("Deployment shop/web");
    }
}
