package dev.trimtab.scaler.vertical;

import dev.trimtab.scaler.vertical.admission.Sizer;
import dev.trimtab.scaler.vertical.recommender.RecommenderConfig;
import dev.trimtab.scaler.vertical.spec.Vpa;
import dev.trimtab.scaler.vertical.updater.UpdaterConfig;
import java.time.Duration;

/**
 * The vertical scaler's flags.
 *
 * @param ownNamespace where Trimtab's own pods run, which are never sized
 * @param sizeFromDemand false sizes from usage per pod even under a Utilization target, as upstream does
 */
public record VerticalConfig(
        String recommenderName,
        Duration recommenderInterval,
        RecommenderConfig recommender,
        UpdaterConfig updater,
        Sizer.Config sizes,
        boolean sizeFromDemand,
        String ownNamespace) {
    public static final VerticalConfig DEFAULT = new VerticalConfig(
            Vpa.DEFAULT_RECOMMENDER,
            Duration.ofMinutes(1),
            RecommenderConfig.DEFAULT,
            UpdaterConfig.DEFAULT,
            new Sizer.Config(true, null, Duration.ofHours(24)),
            true,
            "kube-system");

    /** As upstream's programs run: blind to replica scalers and to the size of nodes. */
    public VerticalConfig uncoordinated() {
        return new VerticalConfig(
                recommenderName,
                recommenderInterval,
                recommender,
                updater,
                new Sizer.Config(false, sizes.mostBoost(), sizes.historyToShrink()),
                false,
                ownNamespace);
    }

    public VerticalConfig withHistoryToShrink(Duration history) {
        return new VerticalConfig(
                recommenderName,
                recommenderInterval,
                recommender,
                updater,
                new Sizer.Config(sizes.fitNodes(), sizes.mostBoost(), history),
                sizeFromDemand,
                ownNamespace);
    }

    public VerticalConfig with(UpdaterConfig newUpdater) {
        return new VerticalConfig(
                recommenderName, recommenderInterval, recommender, newUpdater, sizes, sizeFromDemand, ownNamespace);
    }
}
