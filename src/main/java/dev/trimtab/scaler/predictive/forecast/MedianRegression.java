package dev.trimtab.scaler.predictive.forecast;

import java.util.Arrays;
import java.util.Optional;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;

/** Least absolute deviations by reweighted least squares, drawn towards assumed coefficients. */
final class MedianRegression {
    private static final int ITERATIONS = 6;

    /** The assumed coefficients weigh as much as so many rows. */
    private static final double RIDGE = 60;

    /** A residual under this share of the mean one is squared, which steadies the iteration. */
    private static final double SQUARED_BELOW = 0.2;

    private MedianRegression() {}

    /**
     * @param data one column for each sample, with the predictors first and the response last
     * @param weights one for each sample, with a mean of about 1
     * @param reach residuals count at most this much towards the mean one
     */
    static double[] solve(DMatrixRMaj data, double[] weights, double[] assumed, double reach) {
        int count = assumed.length;
        int samples = data.numCols;
        DMatrixRMaj weighted = data.createLike();
        DMatrixRMaj moments = new DMatrixRMaj(count + 1, count + 1);
        DMatrixRMaj residuals = new DMatrixRMaj(1, samples);
        double[] roots = new double[samples];
        double[] coefficients = assumed.clone();
        for (int iteration = 0; iteration < ITERATIONS && samples > 0; iteration++) {
            double[] combination = Arrays.copyOf(coefficients, count + 1);
            combination[count] = -1;
            CommonOps_DDRM.mult(DMatrixRMaj.wrap(1, count + 1, combination), data, residuals);
            double typical = 1e-9;
            for (int i = 0; i < samples; i++) {
                typical += Math.min(Math.abs(residuals.data[i]), reach) / samples;
            }
            for (int i = 0; i < samples; i++) {
                roots[i] = Math.sqrt(weights[i] / Math.max(Math.abs(residuals.data[i]) / typical, SQUARED_BELOW));
            }
            weighted.setTo(data);
            CommonOps_DDRM.multCols(weighted, roots);
            CommonOps_DDRM.multOuter(weighted, moments);
            coefficients =
                    leastSquares(moments, assumed, RIDGE * typical * typical).orElse(coefficients);
        }
        return coefficients;
    }

    private static Optional<double[]> leastSquares(DMatrixRMaj moments, double[] assumed, double ridge) {
        int count = assumed.length;
        DMatrixRMaj normal = CommonOps_DDRM.extract(moments, 0, count, 0, count);
        DMatrixRMaj right = CommonOps_DDRM.extract(moments, 0, count, count, count + 1);
        for (int k = 0; k < count; k++) {
            // The second term keeps an exact fit with duplicate predictors solvable.
            double pull = ridge + 1e-9 * normal.get(k, k);
            normal.add(k, k, pull);
            right.add(k, 0, pull * assumed[k]);
        }
        DMatrixRMaj solution = new DMatrixRMaj(count, 1);
        boolean solved = CommonOps_DDRM.solveSPD(normal, right, solution)
                && Arrays.stream(solution.data).allMatch(Double::isFinite);
        return solved ? Optional.of(solution.data) : Optional.empty();
    }
}
