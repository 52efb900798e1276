package dev.trimtab.platform.actuation;

import com.google.common.base.Strings;
import dev.trimtab.core.model.Key;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;

/** The metadata of the objects that we make. */
public final class Metadata {
    private Metadata() {}

    public static ObjectMetaBuilder of(Key key) {
        return new ObjectMetaBuilder()
                .withNamespace(Strings.emptyToNull(key.namespace()))
                .withName(key.name());
    }

    public static ConfigMapBuilder configMap(Key key) {
        return new ConfigMapBuilder().withMetadata(of(key).build());
    }
}
