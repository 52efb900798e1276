package dev.trimtab.scaler.predictive.live.operator;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.trimtab.api.predictive.Estimator;
import dev.trimtab.api.predictive.FittingJob;
import dev.trimtab.api.predictive.IntelligentHorizontalPodAutoscaler;
import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.cli.Leader;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.actuation.Patch;
import dev.trimtab.platform.actuation.Writes;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.platform.cluster.decode.Json;
import dev.trimtab.scaler.predictive.live.children.ChildResources;
import dev.trimtab.scaler.predictive.live.children.HpaSettings;
import dev.trimtab.scaler.predictive.live.children.IhpaChildren;
import dev.trimtab.scaler.predictive.live.children.Reconciliation;
import dev.trimtab.scaler.predictive.live.objects.ForecastRequests;
import dev.trimtab.scaler.predictive.publishing.PredictiveReason;
import dev.trimtab.scaler.predictive.spec.Ihpa;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import io.fabric8.kubernetes.api.model.ServiceAccount;
import io.fabric8.kubernetes.api.model.autoscaling.v2.HorizontalPodAutoscaler;
import io.fabric8.kubernetes.api.model.rbac.Role;
import io.fabric8.kubernetes.api.model.rbac.RoleBinding;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.quarkus.arc.Unremovable;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** An IHPA owns an HPA, an Estimator and a FittingJob for each metric, and the account of its fitting images. */
@Singleton
@Unremovable
@ControllerConfiguration(
        name = "ihpa",
        informer = @Informer(informerListLimit = 10),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
public final class IhpaReconciler extends ChildReconciler<IntelligentHorizontalPodAutoscaler> {
    @Override
    boolean reconcile(Leader leader, Key key, Context<IntelligentHorizontalPodAutoscaler> context) {
        Ihpa ihpa = leader.requests().ihpa(ForecastRequests.idOfIhpa(key)).orElse(null);
        HpaSettings settings =
                ihpa == null ? null : leader.hpas().settings(ihpa).orElse(null);
        if (ihpa == null || settings == null) {
            leader.reconciled().accept(key);
            return true;
        }
        IhpaChildren desired = new IhpaChildren(ihpa, leader.requests().clusterUid());
        Reconciliation run = new Reconciliation(ihpa.header().ref(), leader.children(), leader.context());

        annotateIds(ihpa, desired.ids(), leader.context().writes());
        reconcile(run, context, Kind.HPA, HorizontalPodAutoscaler.class, () -> List.of(desired.autoscaler(settings)));
        reconcile(run, context, PredictiveKinds.ESTIMATOR, Estimator.class, desired::estimators);
        reconcile(run, context, PredictiveKinds.FITTING_JOB, FittingJob.class, desired::fittingJobs);
        reconcile(
                run,
                context,
                PredictiveKinds.SERVICE_ACCOUNT,
                ServiceAccount.class,
                () -> List.of(desired.serviceAccount()));
        reconcile(run, context, PredictiveKinds.ROLE, Role.class, () -> List.of(desired.role()));
        reconcile(run, context, PredictiveKinds.ROLE_BINDING, RoleBinding.class, () -> List.of(desired.roleBinding()));

        StatusCondition reconciled = run.finish();
        leader.hpas().applied(ihpa, settings, reconciled);
        leader.reconciled().accept(key);
        return holds(reconciled);
    }

    /** For when the external metrics API goes: takes the forecasts out of the HPA, where they would fail and so block scaling down. */
    public static void release(Leader leader, Ihpa ihpa) {
        Reconciliation run = new Reconciliation(ihpa.header().ref(), leader.children(), leader.context());
        try {
            HorizontalPodAutoscaler plain =
                    new IhpaChildren(ihpa, leader.requests().clusterUid()).autoscaler(HpaSettings.none(ihpa));
            new ChildResources<>(run, Kind.HPA, HorizontalPodAutoscaler.class, List.of(plain)).overwrite();
        } catch (BadInput e) {
            run.problem(PredictiveReason.WRITE_FAILED, "Cannot make its HPA: " + e.getMessage());
        }
        var _ = run.finish();
    }

    private static void annotateIds(Ihpa ihpa, String ids, Writes writes) {
        if (!ids.equals(ihpa.annotatedIds())) {
            ObjectNode patch = Json.object();
            patch.putObject("metadata")
                    .put("uid", ihpa.header().ref().uid())
                    .putObject("annotations")
                    .put(Ihpa.IDS, ids);
            var _ = writes.background()
                    .patch(PredictiveKinds.IHPA, ihpa.header().key(), Patch.merge(patch));
        }
    }
}
