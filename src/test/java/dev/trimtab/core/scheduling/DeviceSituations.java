package dev.trimtab.core.scheduling;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Random situations for device claims. Each has its own driver and class. */
final class DeviceSituations {
    private static final String API = "apiVersion: resource.k8s.io/v1, ";

    private DeviceSituations() {}

    static void requests(Situation s) {
        devices(s);
        if (s.chance(40)) {
            allocated(s, claim(s, "$-other", "requests: [{name: r, exactly: {deviceClassName: $}}]"), s.target());
        }
        for (int i = s.chance(75) ? 1 : 2; i > 0; i--) {
            String name = "$-d" + i;
            String devices = "requests: [" + request(s, "r") + s.maybe(30, ", " + request(s, "s")) + "]"
                    + s.maybe(30, ", constraints: [{matchAttribute: $.test/model}]");
            if (s.chance(50)) {
                claim(s, name, devices);
                use(s, "resourceClaimName", name);
            } else {
                s.devices.add(s.parse("{" + API + "kind: ResourceClaimTemplate, metadata: {namespace: red, name: "
                        + name + "}, spec: {spec: {devices: {" + devices + "}}}}"));
                use(s, "resourceClaimTemplateName", name);
            }
        }
    }

    static void sharedClaim(Situation s) {
        s.growTo(2);
        devices(s);
        ObjectNode claim = claim(s, "$-shared", "requests: [{name: r, exactly: {deviceClassName: $}}]");
        use(s, "resourceClaimName", "$-shared");
        switch (s.between(0, 4)) {
            case 0 -> s.devices.remove(claim);
            case 1 -> s.devices.removeFirst();
            case 2 -> allocated(s, claim, s.target());
            default -> allocated(s, claim, s.nodes.get(1));
        }
    }

    private static void devices(Situation s) {
        s.devices.add(
                s.parse(
                        "{" + API
                                + "kind: DeviceClass, metadata: {name: $}, spec: {selectors: [{cel: {expression: \"device.driver == '$.test'\"}}]}}"));
        String devices = IntStream.range(0, s.between(1, 4))
                .mapToObj(n -> "{name: g" + n + ", attributes: {model: {string: " + s.oneOf("a", "a", "b")
                        + "}, cores: {int: " + s.between(1, 3) + "}, $.test/firmware: {version: "
                        + s.oneOf("1.9.0", "1.10.0", "1.10.0-rc.1") + "}}, capacity: {memory: {value: "
                        + s.oneOf("16Gi", "40Gi", "40G") + "}}}")
                .collect(Collectors.joining(", "));
        s.devices.add(s.parse("{" + API
                + "kind: ResourceSlice, metadata: {name: $}, spec: {driver: $.test, pool: {name: p, generation: 1, resourceSliceCount: 1}, "
                + s.oneOf(
                        "nodeName: $-n0",
                        "nodeName: $-n0",
                        "nodeName: $-n0",
                        "nodeName: $-n0",
                        "allNodes: true",
                        "nodeSelector: {nodeSelectorTerms: [{matchExpressions: [{key: $.test/zone, operator: In, values: [a, b]}]}]}")
                + ", devices: [" + devices + "]}}"));
    }

    private static String request(Situation s, String name) {
        return s.chance(80)
                ? "{name: " + name + ", exactly: {" + option(s) + "}}"
                : "{name: " + name + ", firstAvailable: [{name: x, " + option(s) + "}, {name: z, " + option(s) + "}]}";
    }

    private static String option(Situation s) {
        String selector = s.oneOf(
                "device.attributes['$.test'].model == 'a'",
                "device.attributes['$.test'].cores >= 2 || has(device.attributes['none.test'].x)",
                "device.capacity['$.test'].memory.compareTo(quantity('40Gi')) >= 0",
                "cel.bind(a, device.attributes['$.test'], a.firmware.isGreaterThan(semver('1.9.5')))",
                "device.attributes['$.test'].?colour.orValue('red') == 'red'");
        return "deviceClassName: $, " + s.oneOf("count: 1", "count: 1", "count: 1", "count: 2", "allocationMode: All")
                + s.maybe(55, ", selectors: [{cel: {expression: \"" + selector + "\"}}]");
    }

    private static ObjectNode claim(Situation s, String name, String devices) {
        s.devices.add(s.parse("{" + API + "kind: ResourceClaim, metadata: {namespace: red, name: " + name
                + "}, spec: {devices: {" + devices + "}}}"));
        return s.devices.getLast();
    }

    /** It is reserved for something that is no pod, so that nothing takes the allocation back. */
    private static void allocated(Situation s, ObjectNode claim, ObjectNode node) {
        s.merge(
                claim,
                "{status: {reservedFor: [{apiGroup: test.example, resource: holders, name: h, uid: h}], allocation: {devices: {results: [{request: r, driver: $.test, pool: p, device: g0}]},"
                        + " nodeSelector: {nodeSelectorTerms: [{matchFields: [{key: metadata.name, operator: In, values: ["
                        + Situation.nameOf(node) + "]}]}]}}}}");
    }

    private static void use(Situation s, String field, String name) {
        s.merge(s.probe, "{spec: {resourceClaims: [{name: " + name + ", " + field + ": " + name + "}]}}");
    }
}
