package dev.trimtab.scaler.nodes.group;

import dev.trimtab.core.model.Taint;
import java.util.List;
import java.util.Set;

/** The taints that go by themselves once a node has started. */
public record StartupTaints(Set<String> keys, List<String> prefixes) {
    public boolean include(Taint taint) {
        return taint.marksStartup()
                || keys.contains(taint.key())
                || prefixes.stream().anyMatch(taint.key()::startsWith);
    }
}
