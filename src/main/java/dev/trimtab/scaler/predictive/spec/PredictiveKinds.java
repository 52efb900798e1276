package dev.trimtab.scaler.predictive.spec;

import dev.trimtab.api.predictive.IhpaResource;
import dev.trimtab.core.model.WorkloadKind;
import dev.trimtab.platform.cluster.Kind;

/** The kinds that the predictive scaler reads and writes beyond the core's. */
public final class PredictiveKinds {
    private static final String OURS = IhpaResource.GROUP + "/" + IhpaResource.VERSION;
    private static final String RBAC = "rbac.authorization.k8s.io/v1";

    public static final Kind IHPA =
            new Kind(OURS, "IntelligentHorizontalPodAutoscaler", "intelligenthorizontalpodautoscalers");
    public static final Kind FITTING_JOB = new Kind(OURS, "FittingJob", "fittingjobs");
    public static final Kind ESTIMATOR = new Kind(OURS, "Estimator", "estimators");
    public static final Kind SERVICE_ACCOUNT = new Kind("v1", "ServiceAccount", "serviceaccounts");
    public static final Kind ROLE = new Kind(RBAC, "Role", "roles");
    public static final Kind ROLE_BINDING = new Kind(RBAC, "RoleBinding", "rolebindings");

    public static final Kind JOB = Kind.of(WorkloadKind.JOB);
    public static final Kind CRON_JOB = Kind.of(WorkloadKind.CRON_JOB);
    public static final Kind API_SERVICE = new Kind("apiregistration.k8s.io/v1", "APIService", "apiservices");

    private PredictiveKinds() {}
}
