package dev.trimtab.core.scheduling;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.trimtab.core.model.BadInput;
import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.DeviceClass;
import dev.trimtab.core.model.DeviceRequests;
import dev.trimtab.core.model.Devices;
import dev.trimtab.core.model.Key;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.Stream;

/** Says which devices suit a request. It remembers its answers, and bounds the work that one namespace can cause. */
final class DeviceMatcher {
    /** Five selectors for each of eight devices in 5,000 nodes. */
    static final int MOST_EVALUATIONS = 200_000;

    private record Question(String expression, Device.Traits device) {}

    private final Devices devices;
    private final Map<Question, Boolean> answers = new HashMap<>();
    private final Multiset<String> evaluations = HashMultiset.create();

    DeviceMatcher(Devices devices) {
        this.devices = devices;
    }

    /** Throws {@link BadInput} with the reason if that cannot be said. */
    boolean suits(Device device, DeviceRequests.Option option, String namespace) {
        DeviceClass kind = devices.classes()
                .get(Key.clusterWide(option.deviceClass()))
                .orElseThrow(() -> new BadInput("DeviceClass " + option.deviceClass() + " does not exist"));
        return Stream.concat(kind.selectors().stream(), option.selectors().stream())
                .allMatch(expression -> answers.computeIfAbsent(
                        new Question(expression, device.traits()), question -> evaluate(question, namespace)));
    }

    private boolean evaluate(Question question, String namespace) {
        if (evaluations.add(namespace, 1) >= MOST_EVALUATIONS) {
            throw new BadInput(
                    "its namespace has had the " + MOST_EVALUATIONS + " evaluations of selectors that one plan allows");
        }
        try {
            return DeviceSelector.matches(question.expression(), question.device());
        } catch (BadInput e) {
            throw new BadInput("a selector fails: " + e.getMessage(), e);
        }
    }
}
