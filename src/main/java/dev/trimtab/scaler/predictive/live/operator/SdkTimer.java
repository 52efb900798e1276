package dev.trimtab.scaler.predictive.live.operator;

import io.javaoperatorsdk.operator.Operator;
import java.util.concurrent.ThreadPoolExecutor;

/** The operator SDK's own timer. */
public final class SdkTimer {
    private SdkTimer() {}

    /**
     * Its pool has no core thread, and the thread of such a pool wakes every 10 ms for as long as a task is scheduled,
     * which is always. In a quiet cluster that would be a tenth of all our CPU.
     */
    public static void letSleep(Operator operator) {
        if (operator.getConfigurationService().getExecutorServiceManager().scheduledExecutorService()
                instanceof ThreadPoolExecutor pool) {
            pool.setCorePoolSize(1);
        }
    }
}
