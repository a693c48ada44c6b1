#include "app/gui/pages/groups_panel.h"

#include "app/gui/pages/page.h"
#include "app/gui/session/wording.h"
#include "core/analysis/maps/advice.h"
#include "core/wording/advice_words.h"

#include <QBoxLayout>
#include <QClipboard>
#include <QSpinBox>
#include <QTreeWidget>

namespace threadlat::gui {
namespace {

constexpr int cpus_column = 2;
constexpr int mask_column = 3;

} // namespace

GroupsPanel::GroupsPanel() : list_(new QTreeWidget), count_(new QSpinBox), reason_(plain_label()) {
    list_->setHeaderLabels({qt("Group"), qt("Inside"), qt("CPUs"), qt("Windows mask")});
    list_->setRootIsDecorated(false);
    list_->setAccessibleName(qt("The groups of cores"));
    count_->setAccessibleName(qt("How many CPUs to choose"));
    count_->setSpecialValueText(qt("Choose the best CPUs…"));
    count_->setPrefix(qt("The best "));
    count_->setSuffix(qt(" CPUs"));
    count_->setKeyboardTracking(false);
    reason_->setWordWrap(true);
    auto* buttons = new QHBoxLayout;
    for (const auto& [words, column] : {std::pair("Copy list", cpus_column), std::pair("Copy mask", mask_column)}) {
        buttons->addWidget(button_for(qt(words), this, [this, copied = column] {
            if (const QTreeWidgetItem* item = list_->currentItem()) {
                QApplication::clipboard()->setText(item->text(copied));
            }
        }));
    }
    auto* layout = new QVBoxLayout(this);
    layout->setContentsMargins({});
    layout->addWidget(list_, 1);
    layout->addLayout(buttons);
    layout->addWidget(count_);
    layout->addWidget(reason_);
    connect(count_, &QSpinBox::valueChanged, this, &GroupsPanel::list_groups);
}

void GroupsPanel::set_map(std::shared_ptr<const Document> document, const std::string& test) {
    const bool is_new = document != document_ || test != test_ || list_->topLevelItemCount() == 0;
    document_ = std::move(document);
    test_ = test;
    setEnabled(!document_->is_live());
    if (is_new) {
        const QSignalBlocker quiet(count_);
        count_->setRange(0, static_cast<int>(document_->map(test).latencies.size()));
        list_groups();
    }
}

void GroupsPanel::list_groups() {
    const auto add = [this](const QString& name, std::optional<double> ns, const CpuList& cpus) {
        list_->addTopLevelItem(new QTreeWidgetItem(
            {name, ns ? qt(format_time(*ns)) : QString(), qt(format_cpus(cpus)), qt(windows_affinity(cpus))}));
    };
    list_->clear();
    reason_->setVisible(count_->value() != 0 && !document_->is_live());
    if (!reason_->isHidden()) {
        const TieredMap& map = document_->map(test_);
        const Advice advice = advise(map, document_->header(), static_cast<std::size_t>(count_->value()));
        add(qt("Best %1").arg(count_->value()), std::nullopt, advice.cpus);
        reason_->setText(qt(explain(advice, map, document_->header())));
    }
    for (const CoreGroup& group : groups_in(*document_, test_)) {
        add(qt(group.name), group.inside_ns, group.cpus);
    }
    list_->setCurrentItem(list_->topLevelItem(0));
    for (int column = 0; column < list_->columnCount(); ++column) {
        list_->resizeColumnToContents(column);
    }
}

QString GroupsPanel::text() const {
    QString text;
    for (int row = -1; row < list_->topLevelItemCount(); ++row) {
        QStringList cells;
        for (int column = 0; column < list_->columnCount(); ++column) {
            cells << (row < 0 ? list_->headerItem() : list_->topLevelItem(row))->text(column);
        }
        text += tab_separated(cells);
    }
    return text;
}

} // namespace threadlat::gui
