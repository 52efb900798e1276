package dev.trimtab.core.scheduling;

import com.google.common.base.Suppliers;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.DeviceRequests;
import dev.trimtab.core.model.Devices;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Pod;
import dev.trimtab.core.model.PodClaim;
import dev.trimtab.core.model.ResourceClaim;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The device claims of the pods in a snapshot: which devices are taken, and which the simulation has given away. */
final class DeviceClaims {

    /**
     * What one entry of a pod's {@code resourceClaims} comes to.
     *
     * @param shared the claim, where other pods may name it too
     * @param allocated where it can be used, if it has its devices in the cluster
     */
    record Need(
            String entry, DeviceRequests requests, @Nullable Key shared, Device.@Nullable Reach allocated) {}

    /** The devices that one claim has in the snapshot, for as long as a pod uses it. */
    private static final class Grant {
        final @Nullable Key shared;
        final List<Device.Id> devices;
        final List<Device.Reach> reach;
        int users;

        Grant(@Nullable Key shared, List<Device.Id> devices, List<Device.Reach> reach) {
            this.shared = shared;
            this.devices = devices;
            this.reach = reach;
        }
    }

    private final Devices devices;
    private final DeviceMatcher matcher;
    private final Supplier<Set<Device.Id>> taken;
    private final Supplier<List<Device>> ofNoNode;
    private final Map<NodeInfo, List<Device>> reachable = new HashMap<>();
    private final Map<Key, Grant> sharedGrants = new HashMap<>();

    /** Kept when a pod leaves, so that undoing that gives it the same devices. */
    private final Map<PlacedPod, List<Grant>> grants = new HashMap<>();

    DeviceClaims(Devices devices) {
        this.devices = devices;
        this.matcher = new DeviceMatcher(devices);
        this.ofNoNode = Suppliers.memoize(() -> devices.of(""));
        this.taken = Suppliers.memoize(() -> devices.claims().all().stream()
                .flatMap(claim -> Optional.ofNullable(claim.allocation()).stream())
                .flatMap(allocation -> allocation.devices().stream())
                .collect(Collectors.toCollection(HashSet::new)));
    }

    /** Pods with equal needs fit the same nodes. Empty if a claim is missing or being deleted. */
    List<Need> needs(Pod pod) {
        List<Need> needs = pod.spec().resourceClaims().stream()
                .flatMap(entry -> need(pod, entry).stream())
                .toList();
        return needs.size() == pod.spec().resourceClaims().size() ? needs : List.of();
    }

    Filter filter(Pod pod) {
        List<Need> needs = needs(pod);
        Optional<FitError> fault = pod.spec().resourceClaims().stream()
                .filter(entry -> need(pod, entry).isEmpty())
                .map(entry -> new FitError(
                        FilterName.DEVICE_CLAIM,
                        (entry.fromTemplate() ? "ResourceClaimTemplate " : "ResourceClaim ") + entry.source()
                                + " is missing or being deleted"))
                .findFirst()
                .or(() -> needs.stream()
                        .filter(need -> need.allocated() == null)
                        .flatMap(need -> fault(need.requests()).stream())
                        .findFirst());
        return fault.isPresent() ? _ -> fault.get() : node -> check(needs, pod, node);
    }

    void arrive(PlacedPod placed) {
        for (Grant grant : grants.computeIfAbsent(placed, this::grant)) {
            if (grant.users++ == 0) {
                taken.get().addAll(grant.devices);
                Optional.ofNullable(grant.shared).ifPresent(key -> sharedGrants.put(key, grant));
            }
        }
    }

    void leave(PlacedPod placed) {
        for (Grant grant : grants.getOrDefault(placed, List.of())) {
            if (--grant.users == 0) {
                grant.devices.forEach(taken.get()::remove);
                Optional.ofNullable(grant.shared).ifPresent(sharedGrants::remove);
            }
        }
    }

    /** A pod that is yet to be made, or made anew, gets a new claim from the template. One that waits has its own already. */
    private Optional<Need> need(Pod pod, PodClaim entry) {
        String namespace = pod.key().namespace();
        Optional<ResourceClaim> claim =
                devices.claimOf(namespace, pod.uid(), entry).filter(_ -> !entry.fromTemplate() || pod.unschedulable());
        if (claim.isEmpty() && entry.fromTemplate()) {
            return devices.templates()
                    .get(new Key(namespace, entry.source()))
                    .map(requests -> new Need(entry.name(), requests, null, null));
        }
        return claim.filter(it -> !it.deleting())
                .map(it -> new Need(
                        entry.name(),
                        it.requests(),
                        entry.fromTemplate() ? null : it.key(),
                        Optional.ofNullable(it.allocation())
                                .map(ResourceClaim.Allocation::reach)
                                .orElse(null)));
    }

    private Optional<FitError> fault(DeviceRequests claim) {
        return claim.unmodelled().isEmpty()
                ? claim.requests().stream()
                        .flatMap(request -> request.options().stream())
                        .map(DeviceRequests.Option::deviceClass)
                        .filter(name ->
                                devices.classes().get(Key.clusterWide(name)).isEmpty())
                        .map(name -> new FitError(FilterName.DEVICE_CLAIM, "DeviceClass " + name + " does not exist"))
                        .findFirst()
                : Optional.of(new FitError(FilterName.NOT_MODELLED, claim.unmodelled()));
    }

    private @Nullable FitError check(List<Need> needs, Pod pod, NodeInfo node) {
        for (Need need : needs) {
            if (!reach(need).stream().allMatch(reach -> reach.includes(node.node()))) {
                return new FitError(FilterName.DEVICES_ELSEWHERE, need.entry());
            }
        }
        List<Need> open = open(needs);
        DeviceSearch search = search(open, pod, node);
        try {
            if (search.succeeds()) {
                return null;
            }
        } catch (BadInput e) {
            return new FitError(FilterName.DEVICE_CLAIM, String.valueOf(e.getMessage()));
        }
        return search.unmodelled().isEmpty()
                ? new FitError(
                        FilterName.DEVICES, open.stream().map(Need::entry).collect(Collectors.joining(" and ")))
                : new FitError(FilterName.NOT_MODELLED, search.unmodelled());
    }

    private List<Device.Reach> reach(Need need) {
        Device.Reach allocated = need.allocated();
        return allocated != null
                ? List.of(allocated)
                : granted(need).map(grant -> grant.reach).orElse(List.of());
    }

    private Optional<Grant> granted(Need need) {
        return Optional.ofNullable(need.shared()).map(sharedGrants::get);
    }

    /** Those that have no devices yet. A pod may name one shared claim twice. */
    private List<Need> open(List<Need> needs) {
        Set<Key> seen = new HashSet<>();
        return needs.stream()
                .filter(need -> need.allocated() == null
                        && granted(need).isEmpty()
                        && (need.shared() == null || seen.add(need.shared())))
                .toList();
    }

    private DeviceSearch search(List<Need> open, Pod pod, NodeInfo node) {
        return new DeviceSearch(
                open.stream().map(Need::requests).toList(),
                option -> reachable.computeIfAbsent(node, this::reachableFrom).stream()
                        .filter(device -> option.all()
                                || option.adminAccess()
                                || !taken.get().contains(device.id()))
                        .filter(device ->
                                matcher.suits(device, option, pod.key().namespace()))
                        .toList(),
                device -> taken.get().contains(device.id()));
    }

    private List<Device> reachableFrom(NodeInfo node) {
        return Stream.concat(
                        (node.template() ? node.devices() : devices.of(node.name())).stream(),
                        ofNoNode.get().stream().filter(device -> device.reach().includes(node.node())))
                .toList();
    }

    private List<Grant> grant(PlacedPod placed) {
        Pod pod = placed.pod();
        if (pod.nodeName().equals(placed.node().name())) {
            return held(pod);
        }
        List<Need> needs = needs(pod);
        List<Grant> all =
                needs.stream().flatMap(need -> granted(need).stream()).collect(Collectors.toCollection(ArrayList::new));
        List<Need> open = open(needs);
        // A pod is charged whether it fits or not, and then takes no device.
        if (!needs.isEmpty() && check(needs, pod, placed.node()) == null) {
            DeviceSearch search = search(open, pod, placed.node());
            var _ = search.succeeds();
            for (int claim = 0; claim < open.size(); claim++) {
                List<Device> given = search.devicesOf(claim);
                all.add(new Grant(
                        open.get(claim).shared(),
                        given.stream().map(Device::id).toList(),
                        given.stream().map(Device::reach).distinct().toList()));
            }
        }
        return all;
    }

    /** The devices that go free with a running pod. A shared claim keeps its own, since another pod may be about to use it. */
    private List<Grant> held(Pod pod) {
        return pod.spec().resourceClaims().stream()
                .filter(PodClaim::fromTemplate)
                .flatMap(entry ->
                        devices
                                .claimOf(pod.key().namespace(), pod.uid(), entry)
                                .map(ResourceClaim::allocation)
                                .stream())
                .map(allocation -> new Grant(null, allocation.devices(), List.of()))
                .toList();
    }
}
