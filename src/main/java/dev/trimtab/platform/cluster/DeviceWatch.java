package dev.trimtab.platform.cluster;

import com.google.common.base.Suppliers;
import dev.trimtab.core.model.DeviceClass;
import dev.trimtab.core.model.Devices;
import dev.trimtab.platform.cluster.decode.DeviceObjects;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Keeps the view's devices current. No claim can be met without a DeviceClass, so the other kinds are watched only once there is one. */
public final class DeviceWatch implements Source {
    private static final String GROUP = "resource.k8s.io/v1";
    public static final Kind CLASS = new Kind(GROUP, "DeviceClass", "deviceclasses");
    private static final Kind SLICE = new Kind(GROUP, "ResourceSlice", "resourceslices");
    private static final Kind CLAIM = new Kind(GROUP, "ResourceClaim", "resourceclaims");
    private static final Kind TEMPLATE = new Kind(GROUP, "ResourceClaimTemplate", "resourceclaimtemplates");

    public static final List<Kind> KINDS = List.of(CLASS, SLICE, CLAIM, TEMPLATE);

    private final Informer<DeviceClass> classes;
    private final Supplier<Source> others;

    public DeviceWatch(Cluster cluster) {
        Devices devices = cluster.view().devices();
        classes = cluster.watch(Query.all(CLASS).ifAllowed(), DeviceObjects::deviceClass, devices.classes());
        others = Suppliers.memoize(() -> Source.all(List.of(
                cluster.watch(Query.all(SLICE).ifAllowed(), DeviceObjects::slice, devices.slices()),
                cluster.watch(Query.all(CLAIM).ifAllowed(), DeviceObjects::claim, devices.claims()),
                cluster.watch(Query.all(TEMPLATE).ifAllowed(), DeviceObjects::template, devices.templates()))));
    }

    /** Starts the other watches when they are first needed. */
    @Override
    public Optional<String> waitingFor() {
        return classes.absent()
                ? Optional.empty()
                : classes.waitingFor()
                        .or(() -> classes.table().size() == 0
                                ? Optional.empty()
                                : others.get().waitingFor());
    }
}
