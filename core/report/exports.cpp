#include "core/report/exports.h"

#include "core/files/csv_writer.h"
#include "core/files/output_file.h"
#include "core/files/stalls_writer.h"
#include "core/report/gbench_writer.h"
#include "core/report/markdown_writer.h"
#include "core/report/matrix_writer.h"

namespace threadlat {

const std::vector<Export>& export_formats() {
    static const std::vector<Export> all{
        summary_csv_export(), matrix_export(), stalls_export(), gbench_export(), markdown_export(),
    };
    return all;
}

void export_to_file(const Export& format, const Results& results, const TestList& known, const std::string& name) {
    OutputFile file(name);
    format.write(results, known, [&file](std::string_view text) { file.write(text); });
    file.commit();
}

} // namespace threadlat
