package dev.trimtab.scaler.vertical.spec;

/** What happens to pods. New ones are sized in every mode but {@link #OFF}. Upstream's Auto is {@link #RECREATE}. */
public enum UpdateMode {
    OFF,
    INITIAL,
    RECREATE,
    IN_PLACE_OR_RECREATE,
    IN_PLACE;

    public boolean evicts() {
        return this == RECREATE || this == IN_PLACE_OR_RECREATE;
    }

    public boolean resizes() {
        return this == IN_PLACE || this == IN_PLACE_OR_RECREATE;
    }
}
