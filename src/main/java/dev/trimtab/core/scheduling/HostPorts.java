package dev.trimtab.core.scheduling;

import dev.trimtab.core.model.Container;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Two pods cannot listen on one port, protocol and address of a node. */
record HostPorts(List<Container.HostPort> wanted) implements Filter {
    @Override
    public @Nullable FitError check(NodeInfo node) {
        for (Container.HostPort taken : node.ports()) {
            for (Container.HostPort port : wanted) {
                if (port.port() == taken.port()
                        && port.protocol().equals(taken.protocol())
                        && (port.ip().isEmpty()
                                || taken.ip().isEmpty()
                                || port.ip().equals(taken.ip()))) {
                    return new FitError(FilterName.HOST_PORT, port.port() + "/" + port.protocol());
                }
            }
        }
        return null;
    }
}
