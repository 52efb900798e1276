package dev.trimtab.scaler.predictive.live.operator;

import dev.trimtab.api.predictive.Estimator;
import dev.trimtab.cli.Leader;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.scaler.predictive.live.children.Children;
import dev.trimtab.scaler.predictive.live.children.Reconciliation;
import dev.trimtab.scaler.predictive.spec.EstimatorObject;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.quarkus.arc.Unremovable;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** An Estimator owns the ConfigMap that holds its forecast. Others fill it. */
@Singleton
@Unremovable
@ControllerConfiguration(
        name = "estimator",
        informer = @Informer(informerListLimit = 10),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
public final class EstimatorReconciler extends ChildReconciler<Estimator> {
    @Override
    boolean reconcile(Leader leader, Key key, Context<Estimator> context) {
        EstimatorObject estimator = leader.requests().estimators().get(key).orElse(null);
        if (estimator == null || estimator.header().deleting()) {
            return true;
        }
        Ref owner = estimator.header().ref();
        Reconciliation run = new Reconciliation(owner, leader.children(), leader.context());
        ConfigMap results = new ConfigMapBuilder()
                .withMetadata(Children.metadata(estimator.twin().dataConfigMap(), owner)
                        .build())
                .build();
        reconcile(run, context, Kind.CONFIG_MAP, ConfigMap.class, () -> List.of(results));
        return holds(run.finish());
    }
}
