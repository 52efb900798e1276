package dev.trimtab.scaler.predictive.live.operator;

import dev.trimtab.api.predictive.FittingJob;
import dev.trimtab.api.predictive.FittingJobStatus;
import dev.trimtab.api.predictive.StatusCondition;
import dev.trimtab.cli.Leader;
import dev.trimtab.core.model.Key;
import dev.trimtab.platform.cluster.Kind;
import dev.trimtab.scaler.predictive.live.children.FittingChildren;
import dev.trimtab.scaler.predictive.live.children.Reconciliation;
import dev.trimtab.scaler.predictive.publishing.Training;
import dev.trimtab.scaler.predictive.spec.FittingJobObject;
import dev.trimtab.scaler.predictive.spec.PredictiveKinds;
import dev.trimtab.scaler.predictive.spec.Trainings;
import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.javaoperatorsdk.operator.api.config.informer.Informer;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.MaxReconciliationInterval;
import io.quarkus.arc.Unremovable;
import jakarta.inject.Singleton;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A FittingJob owns a CronJob, and the ConfigMap that its image reads. */
@Singleton
@Unremovable
@ControllerConfiguration(
        name = "fittingjob",
        informer = @Informer(informerListLimit = 10),
        maxReconciliationInterval = @MaxReconciliationInterval(interval = 10, timeUnit = TimeUnit.MINUTES))
public final class FittingJobReconciler extends ChildReconciler<FittingJob> {
    @Override
    boolean reconcile(Leader leader, Key key, Context<FittingJob> context) {
        FittingJobObject job = leader.requests().fittingJobs().get(key).orElse(null);
        if (job == null || job.header().deleting()) {
            return true;
        }
        FittingChildren desired = new FittingChildren(job);
        Reconciliation run = new Reconciliation(job.header().ref(), leader.children(), leader.context());

        reconcile(run, context, Kind.CONFIG_MAP, ConfigMap.class, () -> List.of(desired.config()));
        reconcile(run, context, PredictiveKinds.CRON_JOB, CronJob.class, () -> List.of(desired.cronJob()));

        StatusCondition reconciled = run.finish();
        Training training = job.training();
        FittingJobStatus status = new FittingJobStatus(
                training.builtIn() ? "built-in" : training.image(),
                training.cron(),
                job.imageRefused() ? List.of(reconciled, Trainings.refusal(key.namespace())) : List.of(reconciled));
        return leader.statuses()
                        .write(
                                PredictiveKinds.FITTING_JOB,
                                job.header().ref(),
                                job.status(),
                                status,
                                leader.context().clock().instant())
                && holds(reconciled);
    }
}
