package dev.trimtab.scaler.predictive.forecast;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.ejml.data.DMatrixRMaj;
import org.ejml.dense.row.CommonOps_DDRM;
import org.ejml.dense.row.NormOps_DDRM;
import org.ejml.dense.row.SingularOps_DDRM;
import org.ejml.dense.row.factory.DecompositionFactory_DDRM;
import org.ejml.interfaces.decomposition.SingularValueDecomposition_F64;

/**
 * Singular spectrum transformation: how far the leading patterns of a test stretch lie from those of an earlier one.
 *
 * <p>The usual score, one less the largest cosine between the two subspaces, cannot see a level shift: any two smooth
 * stretches share a direction. So both are centred on the earlier one's mean, each singular vector keeps its singular
 * value, and the score is the distance that the best rotation leaves, as a share of all the energy.
 */
record SingularSpectrum(ChangePointConfig config) {
    /** A change under about this share of the level is immaterial, however quiet the series. */
    private static final double MATERIAL = 0.15;

    /** The number of samples that one score reads from each stretch. */
    int stretch() {
        return config.windowSize() + Math.max(config.trajectoryRows(), config.testRows()) - 1;
    }

    /** From 0 to 1, for the stretch that ends at the index; {@code NaN} if too much of either one is missing. */
    double score(double[] samples, int end, int lag) {
        int first = end + 1 - stretch();
        if (first - lag < 0) {
            return Double.NaN;
        }
        double[] earlier = Arrays.copyOfRange(samples, first - lag, end + 1 - lag);
        double[] test = Arrays.copyOfRange(samples, first, end + 1);
        int[] paired = IntStream.range(0, test.length)
                .filter(i -> !Double.isNaN(earlier[i] + test[i]))
                .toArray();
        if (2 * paired.length <= test.length) {
            return Double.NaN;
        }
        double mean =
                Arrays.stream(paired).mapToDouble(i -> earlier[i]).average().orElseThrow();
        for (int i = 0; i < test.length; i++) {
            // A gap is no evidence of a change, so it reads the same on both sides.
            boolean gap = Double.isNaN(earlier[i] + test[i]);
            earlier[i] = gap ? 0 : earlier[i] - mean;
            test[i] = gap ? 0 : test[i] - mean;
        }
        DMatrixRMaj trajectory = windows(earlier, config.trajectoryRows());
        DMatrixRMaj tested = windows(test, config.testRows());
        double total = energy(trajectory) + energy(tested) + 2 * Math.pow(MATERIAL * mean, 2) + 1e-12;
        DMatrixRMaj before = patterns(trajectory, config.trajectoryFeatures());
        DMatrixRMaj after = patterns(tested, config.testFeatures());
        DMatrixRMaj overlap = CommonOps_DDRM.multTransB(before, after, null);
        double shared = Arrays.stream(SingularOps_DDRM.singularValues(overlap)).sum();
        return Math.clamp((energy(before) + energy(after) - 2 * shared) / total, 0, 1);
    }

    /** One window in each row, scaled so that the energy of the matrix is the mean square of its samples. */
    private DMatrixRMaj windows(double[] stretch, int rows) {
        int size = config.windowSize();
        DMatrixRMaj matrix = new DMatrixRMaj(rows, size);
        for (int row = 0; row < rows; row++) {
            System.arraycopy(stretch, stretch.length - size - row, matrix.data, row * size, size);
        }
        CommonOps_DDRM.scale(1 / Math.sqrt((double) rows * size), matrix);
        return matrix;
    }

    /** The leading right singular vectors as rows, each times its singular value. */
    private static DMatrixRMaj patterns(DMatrixRMaj windows, int features) {
        SingularValueDecomposition_F64<DMatrixRMaj> svd = DecompositionFactory_DDRM.svd(true, false, true);
        if (!svd.decompose(windows.copy())) {
            return windows;
        }
        DMatrixRMaj left = svd.getU(null, true);
        SingularOps_DDRM.descendingOrder(
                left, true, svd.getSingularValues(), svd.numberOfSingularValues(), null, false);
        int kept = Math.min(features, svd.numberOfSingularValues());
        return CommonOps_DDRM.mult(CommonOps_DDRM.extract(left, 0, kept, 0, left.numCols), windows, null);
    }

    private static double energy(DMatrixRMaj matrix) {
        return Math.pow(NormOps_DDRM.fastNormF(matrix), 2);
    }
}
