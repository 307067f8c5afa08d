import { Document, Packer, Paragraph, Table, TableCell, TableRow } from 'docx';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { degrees, PDFDocument, PDFHexString, PDFName, PDFString } from 'pdf-lib';
import writeWorkbook from 'write-excel-file/node';

function drawRows(page, rows, isTurned) {
  for (const [row, cells] of rows.entries()) {
    for (const [column, text] of cells.entries()) {
      const [along, down] = [40 + column * 150, 100 + row * 20];
      const place = isTurned ? { x: down, y: along, rotate: degrees(90) } : { x: along, y: 800 - down };
      page.drawText(text, { ...place, size: 12 });
    }
  }
}

/** A page is a text, or rows of cells. One with no text holds only a drawing, as a scan does. */
export async function pdfOf(pages, { encrypted = false, isTurned = false } = {}) {
  const pdf = await PDFDocument.create();
  for (const text of pages) {
    if (Array.isArray(text)) drawRows(pdf.addPage(), text, isTurned);
    else if (text) pdf.addPage().drawText(text, { x: 40, y: 700, size: 12 });
    else pdf.addPage().drawRectangle({ x: 40, y: 40, width: 400, height: 600 });
  }
  if (encrypted) {
    const digest = PDFHexString.of('ab'.repeat(32));
    const Encrypt = pdf.context.obj({ Filter: 'Standard', V: 1, R: 2, P: -4, O: digest, U: digest });
    Object.assign(pdf.context.trailerInfo, { Encrypt, ID: pdf.context.obj([digest, digest]) });
  }
  return Buffer.from(await pdf.save({ useObjectStreams: false }));
}

/** Its font is not embedded, and only the name of a character map says what its codes mean. */
export async function chinesePdf(text) {
  const pdf = await PDFDocument.create();
  const [page, { context }] = [pdf.addPage(), pdf];
  const font = { Type: 'Font', BaseFont: 'STSong-Light' };
  const CIDSystemInfo = { Registry: PDFString.of('Adobe'), Ordering: PDFString.of('GB1'), Supplement: 4 };
  const FontDescriptor = { Type: 'FontDescriptor', FontName: font.BaseFont, Flags: 6 };
  const DescendantFonts = [{ ...font, Subtype: 'CIDFontType0', CIDSystemInfo, FontDescriptor }];
  const whole = context.obj({ ...font, Subtype: 'Type0', Encoding: 'UniGB-UCS2-H', DescendantFonts });
  page.node.setFontDictionary(PDFName.of('F1'), context.register(whole));
  const codes = Buffer.from(text, 'utf16le').swap16().toString('hex');
  page.node.addContentStream(context.register(context.stream(`BT /F1 12 Tf 40 700 Td <${codes}> Tj ET`)));
  return Buffer.from(await pdf.save());
}

/** A block is a paragraph's text, or rows of cells. */
export function docxOf(blocks) {
  const rowOf = (cells) =>
    new TableRow({ children: cells.map((text) => new TableCell({ children: [new Paragraph(text)] })) });
  const children = blocks.map((one) => (Array.isArray(one) ? new Table({ rows: one.map(rowOf) }) : new Paragraph(one)));
  return Packer.toBuffer(new Document({ sections: [{ children }] }));
}

/** For what the writer cannot make, such as errors and hidden rows. */
export async function sheetOfXml(rows, properties = '') {
  // Its one cell makes style 1 a date.
  const parts = unzipSync(await workbookOf({ One: [[new Date(0)]] }));
  const sheet = `<worksheet xmlns="http://schemas.openxmlformats.org/spreadsheetml/2006/main"><sheetData>${rows.join('')}</sheetData></worksheet>`;
  const book = strFromU8(parts['xl/workbook.xml']).replace(
    /(<workbook [^>]*>)(<workbookPr[^>]*>)?/,
    `$1<workbookPr ${properties}/>`,
  );
  return zipSync({ ...parts, 'xl/workbook.xml': strToU8(book), 'xl/worksheets/sheet1.xml': strToU8(sheet) });
}

export function workbookOf(sheets) {
  const named = Object.entries(sheets).map(([sheet, data]) => ({ sheet, data, dateFormat: 'yyyy-mm-dd' }));
  return writeWorkbook(named).toBuffer();
}
