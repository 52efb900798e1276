package dev.trimtab.platform.cluster.decode;

import static dev.trimtab.platform.cluster.decode.Fields.list;
import static dev.trimtab.platform.cluster.decode.Fields.text;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Interner;
import com.google.common.collect.Interners;
import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.DeviceClass;
import dev.trimtab.core.model.DeviceRequests;
import dev.trimtab.core.model.Devices;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Quantity;
import dev.trimtab.core.model.Ref;
import dev.trimtab.core.model.ResourceClaim;
import dev.trimtab.core.model.ResourceSlice;
import dev.trimtab.core.model.Taint;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Reads the kinds of {@code resource.k8s.io/v1}. */
public final class DeviceObjects {
    private static final Interner<DeviceRequests> REQUESTS = Interners.newWeakInterner();

    private DeviceObjects() {}

    /** For objects that did not come through an informer. Returns false for another kind. */
    public static boolean put(Devices devices, JsonNode object) {
        Key key = Fields.key(object);
        switch (object.path("kind").asText()) {
            case "DeviceClass" -> devices.classes().put(key, deviceClass(object));
            case "ResourceSlice" -> devices.slices().put(key, slice(object));
            case "ResourceClaim" -> devices.claims().put(key, claim(object));
            case "ResourceClaimTemplate" -> devices.templates().put(key, template(object));
            default -> {
                return false;
            }
        }
        return true;
    }

    public static DeviceClass deviceClass(JsonNode object) {
        return new DeviceClass(selectors(object.path("spec")));
    }

    public static ResourceSlice slice(JsonNode object) {
        JsonNode spec = object.path("spec");
        ResourceSlice.Pool pool = new ResourceSlice.Pool(text(spec.path("driver")), text(spec.at("/pool/name")));
        return new ResourceSlice(
                Fields.key(object).name(),
                pool,
                spec.at("/pool/generation").asLong(),
                spec.at("/pool/resourceSliceCount").asInt(1),
                text(spec.path("nodeName")),
                list(
                        spec.path("devices"),
                        device -> device(
                                device,
                                pool,
                                reach(spec.path("perDeviceNodeSelection").asBoolean() ? device : spec))));
    }

    public static DeviceRequests template(JsonNode object) {
        return requests(object.at("/spec/spec/devices"));
    }

    public static ResourceClaim claim(JsonNode object) {
        Ref owner = Fields.controller(object);
        String entry = text(object.at("/metadata/annotations").path("resource.kubernetes.io/pod-claim-name"));
        JsonNode allocation = object.at("/status/allocation");
        return new ResourceClaim(
                Fields.key(object),
                owner == null || entry.isEmpty() ? null : new ResourceClaim.Origin(owner.uid(), entry),
                object.path("metadata").hasNonNull("deletionTimestamp"),
                requests(object.at("/spec/devices")),
                allocation.isObject()
                        ? new ResourceClaim.Allocation(
                                allocation
                                        .at("/devices/results")
                                        .valueStream()
                                        .filter(result ->
                                                !result.path("adminAccess").asBoolean())
                                        .map(result -> new Device.Id(
                                                text(result.path("driver")),
                                                text(result.path("pool")),
                                                text(result.path("device"))))
                                        .toList(),
                                reach(allocation))
                        : null);
    }

    private static Device.Reach reach(JsonNode holder) {
        return new Device.Reach(text(holder.path("nodeName")), PodSpecs.nodeTerms(holder.path("nodeSelector")));
    }

    private static Device device(JsonNode device, ResourceSlice.Pool pool, Device.Reach reach) {
        return new Device(
                new Device.Id(pool.driver(), pool.name(), text(device.path("name"))),
                new Device.Traits(
                        pool.driver(),
                        qualified(device.path("attributes"), pool.driver(), DeviceObjects::value),
                        qualified(
                                device.path("capacity"),
                                pool.driver(),
                                amount -> Quantity.parse(amount.path("value").asText()))),
                reach,
                device.path("taints")
                        .valueStream()
                        .filter(taint -> Set.of("NoSchedule", "NoExecute")
                                .contains(taint.path("effect").asText()))
                        .map(taint -> new Taint(
                                text(taint.path("key")), text(taint.path("value")), text(taint.path("effect"))))
                        .toList(),
                !device.path("consumesCounters").isEmpty()
                        ? "a partitionable device"
                        : device.path("allowMultipleAllocations").asBoolean()
                                ? "a device with consumable capacity"
                                : "");
    }

    private static <T> Map<String, T> qualified(JsonNode entries, String driver, Function<JsonNode, T> read) {
        return entries.propertyStream()
                .collect(Collectors.toUnmodifiableMap(
                        entry -> (entry.getKey().contains("/") ? entry.getKey() : driver + "/" + entry.getKey())
                                .intern(),
                        entry -> read.apply(entry.getValue()),
                        (first, _) -> first));
    }

    private static Device.Value value(JsonNode attribute) {
        if (attribute.has("int")) {
            return new Device.Value.Whole(attribute.path("int").asLong());
        }
        if (attribute.has("bool")) {
            return new Device.Value.Flag(attribute.path("bool").asBoolean());
        }
        return attribute.has("version")
                ? new Device.Value.Version(text(attribute.path("version")))
                : new Device.Value.Text(text(attribute.path("string")));
    }

    private static DeviceRequests requests(JsonNode devices) {
        JsonNode constraints = devices.path("constraints");
        String unmodelled = "";
        if (constraints.valueStream().anyMatch(constraint -> !constraint.has("matchAttribute"))) {
            unmodelled = "a device constraint other than matchAttribute";
        } else if (devices.path("requests").findValue("capacity") != null) {
            unmodelled = "a request for consumable capacity";
        }
        return REQUESTS.intern(new DeviceRequests(
                list(devices.path("requests"), DeviceObjects::request),
                list(
                        constraints,
                        constraint -> new DeviceRequests.Match(
                                Fields.texts(constraint.path("requests")), text(constraint.path("matchAttribute")))),
                unmodelled));
    }

    private static DeviceRequests.Request request(JsonNode request) {
        String name = text(request.path("name"));
        return new DeviceRequests.Request(
                name,
                request.has("exactly")
                        ? List.of(option(name, request.path("exactly")))
                        : list(
                                request.path("firstAvailable"),
                                each -> option(name + "/" + each.path("name").asText(), each)));
    }

    private static DeviceRequests.Option option(String name, JsonNode option) {
        return new DeviceRequests.Option(
                name,
                text(option.path("deviceClassName")),
                selectors(option),
                option.path("allocationMode").asText().equals("All"),
                Math.clamp(option.path("count").asLong(1), 1, Integer.MAX_VALUE),
                option.path("adminAccess").asBoolean(),
                list(option.path("tolerations"), PodSpecs::toleration));
    }

    private static List<String> selectors(JsonNode holder) {
        return list(holder.path("selectors"), selector -> text(selector.at("/cel/expression")));
    }
}
