package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Device;
import dev.trimtab.core.model.DeviceRequests;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;

/** Looks for devices of one node that meet all of a pod's open claims at once. It takes choices back, as the scheduler does. */
final class DeviceSearch {
    private static final int MOST_OF_A_CLAIM = 32;
    static final int MOST_STEPS = 10_000;

    /** One request of one claim. */
    private record Step(int claim, DeviceRequests.Request request) {}

    private record Choice(Step step, DeviceRequests.Option option, Device device) {}

    private final List<DeviceRequests> claims;
    private final List<Step> steps = new ArrayList<>();
    private final Function<DeviceRequests.Option, List<Device>> suitable;
    private final Predicate<Device> taken;
    private final Map<DeviceRequests.Option, List<Device>> candidates = new HashMap<>();
    private final List<Choice> chosen = new ArrayList<>();
    private int tried;
    private String unmodelled = "";

    /** {@code suitable} gives the node's devices that match an option's selectors, taken or not. */
    DeviceSearch(
            List<DeviceRequests> claims,
            Function<DeviceRequests.Option, List<Device>> suitable,
            Predicate<Device> taken) {
        this.claims = claims;
        this.suitable = suitable;
        this.taken = taken;
        for (int claim = 0; claim < claims.size(); claim++) {
            for (DeviceRequests.Request request : claims.get(claim).requests()) {
                steps.add(new Step(claim, request));
            }
        }
    }

    boolean succeeds() {
        return meet(0);
    }

    /** After a success, the devices that a claim takes. */
    List<Device> devicesOf(int claim) {
        return chosen.stream()
                .filter(choice ->
                        choice.step().claim() == claim && !choice.option().adminAccess())
                .map(Choice::device)
                .toList();
    }

    /** After a failure, what was in the way that we do not model; empty if nothing. */
    String unmodelled() {
        return tried > MOST_STEPS ? "device requests with more than " + MOST_STEPS + " combinations" : unmodelled;
    }

    private boolean meet(int index) {
        if (index == steps.size()) {
            return true;
        }
        for (DeviceRequests.Option option : steps.get(index).request().options()) {
            List<Device> devices = candidates.computeIfAbsent(option, suitable);
            int count = option.all() ? devices.size() : option.count();
            int claim = steps.get(index).claim();
            long room = MOST_OF_A_CLAIM
                    - chosen.stream()
                            .filter(choice -> choice.step().claim() == claim)
                            .count();
            if (count > 0
                    && count <= room
                    && pick(
                            index,
                            option,
                            devices.stream()
                                    .filter(device -> available(device, option))
                                    .toList(),
                            count)) {
                return true;
            }
        }
        return false;
    }

    /** Only later devices follow a choice, so no set of them is tried twice. */
    private boolean pick(int index, DeviceRequests.Option option, List<Device> devices, int count) {
        if (count == 0) {
            return meet(index + 1);
        }
        for (int first = 0; first + count <= devices.size() && ++tried <= MOST_STEPS; first++) {
            Choice choice = new Choice(steps.get(index), option, devices.get(first));
            if (agrees(choice)) {
                chosen.add(choice);
                if (pick(index, option, devices.subList(first + 1, devices.size()), count - 1)) {
                    return true;
                }
                chosen.removeLast();
            }
        }
        return false;
    }

    private boolean available(Device device, DeviceRequests.Option option) {
        if (!device.unmodelled().isEmpty()) {
            unmodelled = device.unmodelled();
            return false;
        }
        return device.taints().stream()
                        .allMatch(taint ->
                                option.tolerations().stream().anyMatch(toleration -> toleration.tolerates(taint)))
                && (option.adminAccess()
                        || (!taken.test(device)
                                && chosen.stream()
                                        .noneMatch(
                                                choice -> choice.device().id().equals(device.id()))));
    }

    private boolean agrees(Choice next) {
        for (DeviceRequests.Match match : claims.get(next.step().claim()).matches()) {
            Device.Value value = next.device().traits().attributes().get(match.attribute());
            if (match.covers(next.step().request(), next.option())
                    && (value == null
                            || chosen.stream()
                                    .filter(choice -> choice.step().claim()
                                                    == next.step().claim()
                                            && match.covers(choice.step().request(), choice.option()))
                                    .anyMatch(choice -> !value.equals(choice.device()
                                            .traits()
                                            .attributes()
                                            .get(match.attribute()))))) {
                return false;
            }
        }
        return true;
    }
}
