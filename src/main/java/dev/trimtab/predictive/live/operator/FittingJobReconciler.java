package dev.trimtab.predictive.live.operator;

import dev.trimtab.api.predictive.FittingJob;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.quarkus.arc.Unremovable;
import jakarta.inject.Singleton;
import java.util.concurrent.TimeUnit;

@Singleton
@Unremovable
@ControllerConfiguration(
        name = "fittingjob",
        informer = @Informer(informerListLimit = 10),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
public final class FittingJobReconciler extends ChildReconciler<FittingJob> {}
