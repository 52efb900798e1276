package dev.trimtab.core.model;

import java.util.List;

/**
 * What a claim, or the template of one, asks for.
 *
 * @param unmodelled what it uses that we do not model; empty if nothing
 */
public record DeviceRequests(List<Request> requests, List<Match> matches, String unmodelled) {

    /** The first of the options that can be met is taken. */
    public record Request(String name, List<Option> options) {}

    /**
     * One way to meet a request.
     *
     * @param name the request's, or {@code request/subrequest}
     * @param all whether it takes every device that matches, whatever the count
     * @param adminAccess whether it only looks at devices, and so takes none away
     */
    public record Option(
            String name,
            String deviceClass,
            List<String> selectors,
            boolean all,
            int count,
            boolean adminAccess,
            List<Placement.Toleration> tolerations) {}

    /** The devices of these requests, or of all if none is named, must agree in an attribute. */
    public record Match(List<String> requests, String attribute) {
        public boolean covers(Request request, Option option) {
            return requests.isEmpty() || requests.contains(request.name()) || requests.contains(option.name());
        }
    }
}
