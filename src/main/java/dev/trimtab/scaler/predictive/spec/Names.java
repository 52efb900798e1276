package dev.trimtab.scaler.predictive.spec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import dev.trimtab.scaler.predictive.publishing.ForecastMetric;
import java.util.Locale;

/** The names of generated objects: the original's, unless those would be invalid. */
public final class Names {
    /** Leaves room for {@code -history} within Kubernetes' 253. */
    private static final int LONGEST_NAME = 240;

    private static final int LONGEST_CRON_JOB = 52;
    private static final int LONGEST_LABEL = 63;
    private static final int DIGEST_LENGTH = 8;

    private Names() {}

    /** Of the HPA, the ServiceAccount, the Role and the RoleBinding. */
    public static String of(String ihpa) {
        return valid("ihpa-" + ihpa);
    }

    /** Of the FittingJob, the Estimator and the result ConfigMap. */
    static String ofMetric(String ihpa, String metric) {
        return valid("ihpa-" + ihpa + "-" + metric);
    }

    public static String ofCronJob(String fittingJob) {
        return shortened(fittingJob, LONGEST_CRON_JOB);
    }

    public static String ofConfig(String fittingJob) {
        return shortened(fittingJob, LONGEST_NAME) + "-config";
    }

    /** The key of a metric's CSV in its result ConfigMap. */
    public static String dataKey(ForecastMetric metric) {
        return metric.baseName().replaceAll("[^\\w.-]", "_");
    }

    static String labelValue(String name) {
        return shortened(name, LONGEST_LABEL);
    }

    static String digest(String text) {
        return Hashing.sha256().hashString(text, UTF_8).toString().substring(0, DIGEST_LENGTH);
    }

    private static String valid(String name) {
        return shortened(
                name.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9-]", "-").replaceFirst("-$", "-0"), LONGEST_NAME);
    }

    private static String shortened(String name, int most) {
        return name.length() <= most
                ? name
                : name.substring(0, most - DIGEST_LENGTH - 1).replace('.', '-') + "-" + digest(name);
    }
}
