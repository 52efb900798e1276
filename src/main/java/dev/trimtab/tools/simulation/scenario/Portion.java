package dev.trimtab.tools.simulation.scenario;

/** A number of pods, or a percentage of them. */
public record Portion(int amount, boolean percent) {
    static Portion read(ScenarioField field) {
        field.check(field.text().matches("\\d{1,6}|(\\d{1,2}|100)%"), "must be a number of pods or a percentage");
        return new Portion(
                Integer.parseInt(field.text().replace("%", "")), field.text().endsWith("%"));
    }

    public int roundedUp(int pods) {
        return percent ? Math.ceilDiv(amount * pods, 100) : amount;
    }

    public int roundedDown(int pods) {
        return percent ? amount * pods / 100 : amount;
    }
}
