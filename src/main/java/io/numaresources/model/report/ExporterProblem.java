package io.numaresources.model.report;

/**
 * An exporter's own trouble, published so that nobody has to read its log.
 *
 * @param message the cause and the fix
 */
public record ExporterProblem(Kind kind, String message) {
    public enum Kind {
        SocketForbidden(true),
        KubeletUnreachable(true),
        HardwareUnreadable(true),
        ConfigurationUnreadable(false),
        TwoExporters(false),
        /** A kind that a later release has added. */
        Other(true);

        private final boolean voidsReport;

        Kind(boolean voidsReport) {
            this.voidsReport = voidsReport;
        }

        /** Whether the allocations in the report may be out of date. */
        public boolean voidsReport() {
            return voidsReport;
        }
    }
}
