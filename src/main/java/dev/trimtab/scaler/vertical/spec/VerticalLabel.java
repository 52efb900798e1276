package dev.trimtab.scaler.vertical.spec;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import dev.trimtab.core.model.Key;
import dev.trimtab.core.model.Ref;
import java.util.Map;
import java.util.Optional;

/** The label that gives a workload, or every workload of a namespace, a VPA. */
public final class VerticalLabel {
    public static final String KEY = "trimtab.dev/vertical";
    public static final String OPT_OUT = "none";

    /** On the VPAs that it has made. A copy under another name is its user's own. */
    public static final String MARK = "trimtab.dev/automatic";

    public static final Map<String, UpdateMode> MODES = ImmutableMap.of(
            "Off",
            UpdateMode.OFF,
            "Initial",
            UpdateMode.INITIAL,
            "Recreate",
            UpdateMode.RECREATE,
            "InPlaceOrRecreate",
            UpdateMode.IN_PLACE_OR_RECREATE,
            "InPlace",
            UpdateMode.IN_PLACE,
            "Auto",
            UpdateMode.RECREATE);

    private VerticalLabel() {}

    public static Key vpaFor(Ref workload) {
        return new Key(workload.key().namespace(), workload.key().name() + "-" + Ascii.toLowerCase(workload.kind()));
    }

    /** The mode as a VPA spells it, whatever the case of the label's value. */
    public static Optional<String> modeOf(String value) {
        return MODES.keySet().stream()
                .filter(mode -> Ascii.equalsIgnoreCase(mode, value))
                .findFirst();
    }
}
