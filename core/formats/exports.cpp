#include "core/formats/exports.h"

#include "core/formats/csv_writer.h"
#include "core/formats/gbench_writer.h"
#include "core/formats/markdown_writer.h"
#include "core/formats/matrix_writer.h"
#include "core/formats/output_file.h"
#include "core/formats/stalls_writer.h"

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
