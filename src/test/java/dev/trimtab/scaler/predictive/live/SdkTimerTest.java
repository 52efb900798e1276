package dev.trimtab.scaler.predictive.live;

import static org.assertj.core.api.Assertions.assertThat;

import dev.trimtab.scaler.predictive.live.operator.IhpaOperator.SdkTimer;
import io.fabric8.kubernetes.client.ConfigBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientBuilder;
import io.javaoperatorsdk.operator.Operator;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.Test;

class SdkTimerTest {
    @Test
    void theSdksTimerGetsAThreadThatMaySleep() {
        try (KubernetesClient client = new KubernetesClientBuilder()
                .withConfig(new ConfigBuilder()
                        .withAutoConfigure(false)
                        .withMasterUrl("https://127.0.0.1:1")
                        .build())
                .build()) {
            Operator operator = new Operator(settings -> settings.withKubernetesClient(client));
            ThreadPoolExecutor pool = (ThreadPoolExecutor) operator.getConfigurationService()
                    .getExecutorServiceManager()
                    .scheduledExecutorService();
            assertThat(pool.getCorePoolSize())
                    .as("once the SDK has a core thread, SdkTimer can go")
                    .isZero();
            SdkTimer.letSleep(operator);
            assertThat(pool.getCorePoolSize()).isOne();
        }
    }
}
